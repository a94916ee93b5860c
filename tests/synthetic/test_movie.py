import numpy as np
import pytest
from foundrig.plumbing.video import read_frames

from tests.conftest import ROOT
from tests.synthetic import DOG, PERSON


@pytest.mark.parametrize(("name", "movie"), [("dog", DOG), ("person", PERSON)])
def test_the_committed_footage_is_what_the_generator_draws(name, movie):
    filmed = next(read_frames(ROOT / "archive" / f"{name}.mp4"))
    assert np.abs(filmed.astype(int) - movie.picture(0)).mean() < 4


@pytest.mark.parametrize("frame", [0, 40, 78, 107])
def test_true_joints_lie_in_the_true_mask(frame):
    small = DOG.scaled(0.5)
    mask, joints = small.mask(frame), small.joints(frame)
    assert all(mask[round(y), round(x)] for x, y in joints.values())
