import numpy as np
import pytest
from foundrig.fit.measure import distance_to, outline_residual
from scipy.ndimage import distance_transform_edt


def test_distances_are_exact_to_the_last_bit():
    region = np.random.default_rng(0).random((203, 301)) < 0.0003
    assert np.array_equal(distance_to(region), distance_transform_edt(~region).astype(np.float32))


def test_the_residual_of_two_discs_is_the_gap_between_their_rims():
    radius = np.hypot(*np.mgrid[-50:51, -50:51])
    assert outline_residual(radius < 30, radius < 40) == pytest.approx(10, abs=0.7)
