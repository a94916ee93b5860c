"""The flags and console output of the sub-commands that have no package of their own."""
