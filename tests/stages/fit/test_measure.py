import numpy as np
import pytest
from foundrig.fit.measure import outline_residual


def test_the_residual_of_two_discs_is_the_gap_between_their_rims():
    radius = np.hypot(*np.mgrid[-50:51, -50:51])
    assert outline_residual(radius < 30, radius < 40) == pytest.approx(10, abs=0.7)
