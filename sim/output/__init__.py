"""What `studio2 run` writes: recordings, and a picture as text."""
