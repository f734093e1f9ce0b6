"""Building a bitstream, and programming a board with it."""
