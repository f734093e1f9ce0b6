"""Cartridges and system ROMs, and the files that hold them."""
