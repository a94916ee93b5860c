"""A subject's validated skeleton, in the formats that engines load."""
