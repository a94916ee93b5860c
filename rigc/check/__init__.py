"""`rigc check`: how far a skeleton's pictures are from reference frames."""
