import numpy as np
from foundrig.geometry.distance import distance_to
from scipy.ndimage import distance_transform_edt


def test_distances_are_exact_to_the_last_bit():
    region = np.random.default_rng(0).random((203, 301)) < 0.0003
    assert np.array_equal(distance_to(region), distance_transform_edt(~region).astype(np.float32))
