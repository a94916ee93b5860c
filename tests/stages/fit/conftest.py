from functools import cache

import numpy as np
import pytest
from foundrig.fit.body import Body
from foundrig.fit.footage import FrameRange

from tests.rigs import rig
from tests.synthetic import DOG

SMALL_DOG = DOG.scaled(0.4)
GREY = 90


@cache
def _cutout(frame):
    return SMALL_DOG.cutout(frame)


def _picture(frame):
    cutout = _cutout(frame)
    return np.where(cutout[..., 3:] > 0, cutout[..., :3], GREY).astype(np.uint8)


@pytest.fixture(scope="session")
def movie():
    return SMALL_DOG


@pytest.fixture(scope="session")
def cutout():
    return _cutout


@pytest.fixture(scope="session")
def character_at():
    return cache(lambda frame: rig(_picture(frame), _cutout(frame)[..., 3]).character)


@pytest.fixture(scope="session")
def body(character_at):
    return Body(character_at(33))


@pytest.fixture(scope="session")
def footage_of():
    """The dog's frames in any order, one tick apart. None is a frame with no mask."""

    def footage(frames):
        return FrameRange(
            np.arange(len(frames)) / SMALL_DOG.fps,
            lambda index: _picture(frames[index]),
            lambda index: None if frames[index] is None else _cutout(frames[index])[..., 3].copy(),
        )

    return footage
