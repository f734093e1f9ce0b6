"""From a design to a compiled model of it."""
