"""A picture of a real place as the backdrop: its floor, and actors who belong in it."""
