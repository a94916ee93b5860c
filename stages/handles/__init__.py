"""Finding the head, tail and legs."""
