"""Reading and writing users' files, for every other package. None of it is public."""
