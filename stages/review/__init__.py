"""Playing an emitted skeleton, and judging it as a viewer would."""
