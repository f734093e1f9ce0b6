"""How every command reads and writes its files. It is here because all the packages need it."""
