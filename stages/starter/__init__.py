"""The files that `foundrig init` starts a project with."""
