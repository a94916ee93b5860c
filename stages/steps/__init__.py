"""What each stage declares to the build: its steps, with their inputs, settings and outputs."""
