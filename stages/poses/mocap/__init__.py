"""Human motion capture from BVH files, on any upright body."""
