"""`foundrig init` and `make`: looking at a source, and the files that start a project."""
