"""The `studio2` command: argument parsing and messages."""

from .dispatch import main

__all__ = ["main"]
