"""The chips, each at its real pins and usable alone."""
