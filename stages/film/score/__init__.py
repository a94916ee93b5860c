"""The score: what a film maker writes, its checks, and its timeline. Imports no numerics."""
