import io

import numpy as np
import pytest
from foundrig.sound.tape import TapedSound


@pytest.mark.parametrize(("first", "count"), [(0, 5), (3, 1), (4, 3), (13, 17)])
def test_a_take_is_read_back_and_repeats(first, count):
    tape, stereo = io.BytesIO(), np.arange(10.0).reshape(5, 2)
    mono = TapedSound.of([np.ones(3)], tape)
    mono.read(0, 1)
    take = TapedSound.of([stereo[:2], stereo[2:]], tape)
    assert np.array_equal(take.read(first, count), stereo[np.arange(first, first + count) % 5])
    assert take.rms == pytest.approx(np.sqrt(np.mean(stereo**2)))
    assert mono.read(2, 4).tolist() == [[1]] * 4
