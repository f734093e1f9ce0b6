"""Turns an Amaranth design into C++. docs/engine.md describes the steps."""
