"""A sample of the benchmark, with floors a little under its figures."""

import numpy as np

from tests.benchmarks.handles import footage_cases, seeing, still_cases
from tests.drawn import check_valid


def test_stills_of_each_source_are_rigged_the_right_way_round(data, backbone):
    cases = [case.rig(seeing(backbone)) for case in still_cases(data)[::6]]
    for case in cases:
        check_valid(case.found, case.still.mask)
    assert np.mean([case.found.facing == case.facing for case in cases]) >= 0.8
    assert np.mean([case.nose_hit() for case in cases if case.nose]) >= 0.8


def test_a_camels_legs_are_where_people_put_them(data, backbone):
    labelled = [case for case in footage_cases(data, "davis-camel") if case.joints][:9:2]
    hits = [hit for case in labelled for hit in case.rig(seeing(backbone)).hits()]
    assert np.mean(hits) >= 0.8
