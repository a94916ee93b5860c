"""A Spine 4.3 toolchain: compile, validate, play, draw and compare skeletons."""
