"""One file for each board, and what they share."""
