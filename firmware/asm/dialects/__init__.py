"""Other assemblers' languages, each giving the bytes that the real program gives."""
