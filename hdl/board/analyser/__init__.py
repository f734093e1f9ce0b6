"""The logic analyser on the console's bus."""
