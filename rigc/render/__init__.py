"""`rigc render`: a skeleton's animations as numbered pictures."""
