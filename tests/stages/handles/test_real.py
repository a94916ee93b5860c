import numpy as np
import pytest
from foundrig.handles.sequence import follow_limbs

from tests.benchmarks.handles import joint_errors, names_right, rig, score_still
from tests.drawn import check_valid
from tests.silhouettes import footage, stills


def test_the_side_views_meet_their_targets(data):
    chosen = [each.mirror() if n % 2 else each for n, each in enumerate(stills(data, "side"))]
    scores = [score_still(each) for each in chosen]
    for measure, target in {"rigged": 0.97, "facing": 0.92, "nose": 0.9, "leg count": 0.85}.items():
        assert np.mean([each[measure] for each in scores if measure in each]) >= target, measure


def test_every_other_view_is_refused_or_gives_a_valid_rig_that_mirrors_exactly(data):
    for still in (each for each in stills(data) if each.labels["view"] != "side"):
        mask, found, mirror = still.mask, rig(still), rig(still.mirror())
        if found is None:
            assert mirror is None
            continue
        check_valid(found, mask)
        last = mask.shape[1] - 1
        assert mirror.joints == {name: (last - x, y) for name, (x, y) in found.joints.items()}


@pytest.mark.parametrize(
    ("name", "body", "numbers"),
    [("davis-camel", "quadruped", range(45)), ("davis-hike", "biped", range(0, 80, 2))],
)
def test_footage_is_rigged_and_its_legs_keep_their_names(data, name, body, numbers):
    frames = footage(data, name)
    found = {number: each for number in numbers if (each := rig(frames[number], body=body))}
    assert len(found) >= 0.95 * len(numbers)
    assert {each.facing for each in found.values()} == {"right"}
    renames = follow_limbs(found)
    followed = {frames[n].name: each.renamed(renames.get(n, {})) for n, each in found.items()}
    assert np.mean(names_right(data, followed)) >= 0.95
    if body == "quadruped":
        errors = joint_errors(data, found)
        assert np.median(errors["knee"]) < 0.1
        assert np.median(errors["foot"]) < 0.2  # labelled at the fetlock, and found at the toe
