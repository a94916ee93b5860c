import numpy as np
import pytest
from foundrig.fit.footage import load_reel
from foundrig.fit.timing import distinct_frames


@pytest.mark.parametrize(
    "frames",
    [
        [12, 13, 14, 15, 15, 16, 17, 18, 19, 19, 20, 21, 22, 23, 23, 24],  # 24 played at 30
        [12, 12, 13, 13, 14, 14, 15, 15, 16, 16, 17, 17, 18, 18],  # on twos
        [12, 13, 14, 14, 15, 17, 18, 19, 20, 20, 21, 23, 24, 25],  # repeated, then dropped
    ],
)
def test_pictures_are_timed_as_they_were_taken(frames, footage_of, body):
    reel = load_reel(footage_of(frames), body.zoom)
    assert reel.repeated.tolist() == [False, *(np.diff(frames) == 0)]
    pace = np.diff(reel.take.times) / np.diff(np.unique(frames))
    assert np.ptp(pace) < 0.1 * pace.mean()
    assert (np.diff(reel.times) > 0).all()
    assert reel.times[-1] * 24 == pytest.approx(len(frames) - 1, abs=1)


def test_footage_without_repeats_keeps_its_times(footage_of, body):
    footage = footage_of(range(12, 20))
    assert load_reel(footage, body.zoom).times == pytest.approx(footage.times)


def test_a_long_hold_is_a_pause():
    change = np.array([9, 9, 9, *[0] * 8, 9, 9, 0, 9])
    distinct = distinct_frames(change, np.arange(16) / 24)
    assert np.flatnonzero(~distinct).tolist() == [14]
