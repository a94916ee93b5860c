"""One view, ready to ship: bones, a reduced mesh, slots and a texture."""
