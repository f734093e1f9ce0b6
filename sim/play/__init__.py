"""Playing in real time, in a window or a terminal."""
