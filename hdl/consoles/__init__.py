"""The consoles, which only wire chips together, and the small parts that they need."""
