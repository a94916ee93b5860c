"""The solve mesh: one sheet of triangles for each layer."""
