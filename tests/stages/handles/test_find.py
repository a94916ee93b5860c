import json
import math

import cv2
import numpy as np
import pytest
from foundrig.handles.find import find_anatomy
from foundrig.model.anatomy import Anatomy
from foundrig.plumbing.errors import Refusal
from foundrig.settings.plans import read_plan

from tests.drawn import FEET, HANDS, LEGS, NOSE, TAIL_TIP, check_valid, dog, person, stroke
from tests.shapes import blob

BODIES = ("quadruped", "biped", "bird", "fish", "generic")


@pytest.fixture
def see(backbone):
    def find(mask, picture, **options):
        found = find_anatomy(mask, picture, weights=backbone, **options)
        check_valid(found, mask)
        return found

    return find


def both(found, pair, joint):
    return sorted(found.joints[f"{pair}_{side}_{joint}"] for side in ("near", "far"))


def test_a_dog_has_its_joints_where_they_were_drawn(see):
    found = see(*dog())
    assert (found.facing, found.warnings) == ("right", ())
    assert found.facing_confidence > 0.9
    assert set(found.roles.values()) == {"found"}
    expected = {"nose": NOSE, "tail_tip": TAIL_TIP, "hip": (105, 122), "shoulder": (252, 125)}
    for name, point in expected.items():
        assert math.dist(found.joints[name], point) < 25, name
    for pair, knees in {"hind": [(66, 220), (118, 220)], "front": [(228, 215), (272, 215)]}.items():
        feet = sorted(LEGS[f"{pair}_{side}"][-1] for side in ("near", "far"))
        np.testing.assert_allclose(both(found, pair, "foot"), feet, atol=12)
        np.testing.assert_allclose(both(found, pair, "knee"), knees, atol=20)
    assert Anatomy.from_json(json.loads(json.dumps(found.to_json()))) == found


def test_a_merged_pair_is_one_near_leg_and_a_missing_tail_is_absent(see):
    legs = {name: points for name, points in LEGS.items() if name != "front_far"}
    found = see(*dog(legs, tail=False))
    assert [leg.name for leg in found.skeleton.legs] == ["front_near", "hind_near", "hind_far"]
    assert (found.roles["front_far"], found.roles["tail"]) == ("merged", "absent")
    assert "tail" not in [handle.name for handle in found.handles]


def test_a_grazing_head_is_no_leg(see):
    found = see(*dog(nose=(350, 260)))
    assert (found.facing, len(found.skeleton.legs)) == ("right", 4)
    assert math.dist(found.joints["nose"], (350, 260)) < 15


def test_horns_and_pinholes_change_no_role(see):
    _, picture = dog()
    stroke(picture, [(320, 60), (335, 20), (385, 8)], 5, 3)
    mask = picture.any(axis=2) & (np.random.default_rng(0).random(picture.shape[:2]) > 0.01)
    mask[118:128, 170:182] = False
    found = see(mask, picture)
    assert set(found.roles.values()) == {"found"}
    assert math.dist(found.joints["nose"], NOSE) < 15


def test_paws_that_touch_leave_two_legs():
    loop = {"front_far": [(240, 140), (236, 215), (276, 262)]}
    found = find_anatomy(*dog(LEGS | loop))
    knees = sorted(found.joints[f"front_{side}_knee"][0] for side in ("near", "far"))
    assert knees == pytest.approx([236, 272], abs=10)


@pytest.mark.parametrize("width", [68, 3840])
def test_the_rig_is_the_same_at_any_size(width):
    mask, picture = dog()
    zoom = width / mask.shape[1]
    resized = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    cover = cv2.resize(mask * np.uint8(255), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    found, expected = find_anatomy(cover > 127, resized), find_anatomy(mask, picture)
    check_valid(found, cover > 127)
    assert found.roles == expected.roles
    for name, point in expected.joints.items():
        assert math.dist(np.divide(found.joints[name], zoom), point) < max(16, 4 / zoom), name


def test_a_person_from_behind_has_every_limb():
    found = find_anatomy(person(), plan=read_plan("biped"))
    check_valid(found, person())
    assert found.facing == "front"
    hands = sorted(found.joints[f"arm_{side}_hand"] for side in ("near", "far"))
    np.testing.assert_allclose(hands, HANDS, atol=12)
    np.testing.assert_allclose(both(found, "leg", "foot"), FEET, atol=16)
    heights = [found.joints[name][1] for name in ("crown", "neck", "pelvis", "leg_near_knee")]
    assert heights == pytest.approx([12, 66, 205, 295], abs=22)


def test_a_generic_shape_has_a_chain_to_each_tip():
    picture = np.zeros((300, 300, 3), np.uint8)
    tips = [(150 + 130 * math.cos(turn), 150 + 130 * math.sin(turn)) for turn in (0, 1, 2.5, 4, 5)]
    for tip in tips:
        stroke(picture, [(150, 150), tip], 22, 6)
    found = find_anatomy(picture.any(axis=2), plan=read_plan("generic"))
    parents = {handle.parent for handle in found.handles}
    ends = [found.joints[each.joints[1]] for each in found.handles if each.name not in parents]
    assert len(ends) == 5
    assert all(min(math.dist(end, tip) for end in ends) < 9 for tip in tips)


@pytest.mark.parametrize(
    ("mask", "body", "reason"),
    [
        (np.pad(np.ones((5, 5), bool), 9), "generic", "covers 25 px"),
        (np.hypot(*np.ogrid[-50:51, -50:51]) < 45, "quadruped", "legs; a quadruped needs"),
        (np.pad(np.ones((60, 160), bool), 9), "quadruped", "body: generic"),
        (np.hypot(*np.ogrid[-50:51, -50:51]) < 45, "biped", "place crown, neck and pelvis"),
        (np.indices((900, 900)).prod(axis=0) % 97 == 1, "generic", "scattered specks"),
    ],
)
def test_the_wrong_shape_is_refused_with_a_reason(mask, body, reason):
    with pytest.raises(Refusal, match=reason):
        find_anatomy(mask, plan=read_plan(body))


def test_the_wrong_body_gets_a_warning_that_names_the_right_one():
    found = find_anatomy(dog()[0], plan=read_plan("fish"))
    assert "set body: quadruped" in found.warnings[0]


def assert_mirrored(found, mirror, width):
    assert mirror.facing == {"left": "right", "right": "left"}.get(found.facing, "front")
    assert mirror.joints == {name: (width - 1 - x, y) for name, (x, y) in found.joints.items()}
    assert (mirror.handles, mirror.roles) == (found.handles, found.roles)
    assert mirror.facing_confidence == found.facing_confidence


@pytest.mark.parametrize("seed", range(15))
def test_any_blob_gives_a_valid_rig_or_a_refusal(seed):
    mask, body = blob(seed), BODIES[seed % 5]
    try:
        found = find_anatomy(mask, plan=read_plan(body))
    except Refusal as refusal:
        assert refusal.stage == "handles"
        assert "pipeline.yaml" in refusal.reason or "mask" in refusal.reason
        return
    check_valid(found, mask)
    if found.plan.name == "generic":
        assert_mirrored(found, find_anatomy(mask[:, ::-1], plan=read_plan(body)), mask.shape[1])


def test_a_balanced_shape_mirrors_exactly():
    bar = np.abs(np.subtract.outer(np.arange(60), np.arange(60))) < 5
    found, mirror = (find_anatomy(each, plan=read_plan("generic")) for each in (bar, bar[:, ::-1]))
    assert_mirrored(found, mirror, 60)


def test_a_mirrored_dog_gives_the_mirrored_rig():
    mask, _ = dog()
    found, mirror = find_anatomy(mask), find_anatomy(mask[:, ::-1])
    assert (mirror.facing, mirror.handles) == ("left", found.handles)
    for name, (x, y) in found.joints.items():
        assert math.dist(mirror.joints[name], (mask.shape[1] - 1 - x, y)) < 1, name
