"""Seeded synthetic home movies, with their true masks and joints."""

from .dog import pose_dog
from .movie import Movie
from .person import pose_person

DOG = Movie(pose_dog, count=108, width=640, height=480, pixels_per_cm=5.0, horizon=0.87, seed=1)
PERSON = Movie(
    pose_person, count=24, width=360, height=480, pixels_per_cm=2.4, horizon=0.94, seed=2
)
