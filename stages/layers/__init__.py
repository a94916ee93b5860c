"""Split a subject into whole layers: the trunk, and each limb with what it hid painted in."""
