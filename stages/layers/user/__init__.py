"""What a person gives of a frame's layers, and the file in which they get them."""
