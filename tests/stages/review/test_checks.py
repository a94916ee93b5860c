"""Each check, on a rig that is broken in its own way."""

import math

import numpy as np
import pytest
from foundrig.pipeline.settings import SubjectSettings
from foundrig.plumbing.files import read_json, read_png
from foundrig.plumbing.step import Job
from foundrig.review.action import write_review
from foundrig.review.damage import clip_damage
from foundrig.review.exposure import stretches
from foundrig.review.findings import LIMITS
from foundrig.review.judge import frame_count
from foundrig.review.settings import ReviewSettings

from tests.toy import GRASS, GROUND, LEGS, Toy

CLEAR = (0, 0, 0, 0)
UNTOUCHED = SubjectSettings.model_validate({"source": "rex.png"})
STILL = {"x": 0, "y": 0}


def review(toy, folder, **options):
    settings = {"frames": (0,), "fits": (), "keyed": (), "absent": {}, "complete_legs": True}
    inputs = {"skeleton": toy.write(folder), "handles": [folder / "handles.json"]}
    inputs["pictures"] = [folder / "frame.png"]
    outputs = {"review": folder / "review.json", "sheet": folder / "review.png"}
    job = Job(ReviewSettings(subject="rex", **settings | options), inputs, outputs, folder)
    write_review(job)
    return read_json(outputs["review"]) | {"line": job.conclusions[0]}


def without(toy, leg):
    del toy.images[leg], toy.keys[f"f000/{leg}_upper"]
    del toy.joints[f"{leg}_top"], toy.joints[f"{leg}_foot"]


def crack(toy):
    toy.pen("body").rectangle((57, 62, 63, 100), CLEAR)
    toy.pen("hind_near").rectangle((54, 58, 66, 100), "tan")


def hole(toy):
    toy.pen("hind_near").rectangle((44, 110, 66, 199), "tan")
    toy.pen("hind_near").rectangle((53, 135, 56, 180), CLEAR)


def cut_apart(toy):
    """The legs of each pair touch all the way down, and part as it walks."""
    for leg, x in LEGS.items():
        toy.pen(leg).rectangle((x - 12, 92, x + 12 + (leg == "hind_near"), GROUND - 1), "tan")
        toy.key(
            leg, "rotate", {"value": {"hind_near": -35, "front_near": 35}.get(leg, 0)}, {"value": 0}
        )


def thorn(toy):
    """Hidden barbs come out from behind the belly."""
    toy.pen("hind_far").polygon([(90, 110), (103, 112), (103, 115), (90, 117)], "tan")
    toy.pen("hind_far").polygon([(80, 110), (68, 112), (68, 115), (80, 117)], "tan")
    toy.key("hind_far", "translate", {"x": 25, "y": -16}, STILL)


def painted(toy):
    toy.pen("hind_far").rectangle((55, 70, 125, 119), "tan")
    toy.key("hind_far", "translate", {"x": 30, "y": -45}, STILL)


def fringe(toy):
    toy.pen("body").rectangle((65, 50, 170, 51), GRASS)
    for left in (35, 199):
        toy.pen("body").rectangle((left, 76, left + 1, 96), GRASS)
    for left, right in ((67, 78), (93, 142), (158, 168)):
        toy.pen("body").rectangle((left, 119, right, 120), GRASS)


def short(toy):
    toy.pen("front_far").rectangle((0, 165, 239, 239), CLEAR)
    toy.joints["front_far_foot"] = (150, 165)


# kind: how to break it, the part that is named, and the frame pixel of the fault
BREAKAGES = {
    "smear": (
        lambda toy: toy.key("front_near", "scale", {"y": 2}, {"y": 1}),
        "front_near",
        (175, 146),
    ),
    "fold": (lambda toy: toy.key("front_near", "scale", {"y": -1}), "front_near", (175, 146)),
    "loose": (
        lambda toy: toy.key("hind_near", "translate", {"x": -45, "y": 0}, STILL),
        "hind_near",
        (60, 146),
    ),
    "crack": (crack, "body", (60, 72)),
    "branch": (
        lambda toy: toy.pen("hind_near").line([(60, 150), (35, 190)], "tan", 9),
        "hind_near",
        (42, 178),
    ),
    "hole": (hole, "hind_near", (55, 157)),
    "stump": (
        lambda toy: toy.pen("body").rectangle((112, 110, 124, 165), "tan"),
        "body",
        (118, 143),
    ),
    "gap": (
        lambda toy: toy.pen("hind_far").rectangle((0, 150, 239, 175), CLEAR),
        "hind_far",
        (85, 162),
    ),
    "float": (
        lambda toy: toy.key("front_far", "translate", {"x": 0, "y": 25}),
        "front_far",
        (150, GROUND),
    ),
    "sink": (
        lambda toy: toy.key("front_far", "translate", {"x": 0, "y": -14}, STILL),
        "front_far",
        (150, GROUND),
    ),
    "thick": (
        lambda toy: toy.pen("front_near").rectangle((169, 100, 194, 199), "tan"),
        "front_near",
        (181, 180),
    ),
    "knob": (
        lambda toy: toy.pen("hind_near").ellipse((45, 145, 75, 170), "tan"),
        "hind_near",
        (60, 157),
    ),
    "lump": (
        lambda toy: toy.pen("front_near").rectangle((169, 188, 205, 199), "tan"),
        "front_near",
        (205, 194),
    ),
    "edge": (cut_apart, "hind_near", (73, 160)),
    "fringe": (fringe, "body", (117, 50)),
    "thorn": (thorn, "hind_far", (90, 113)),
    "painted": (painted, "hind_far", (85, 100)),
    "unfolded": (lambda toy: setattr(toy, "knee", 50), "hind_near", (60, 150)),
    "short": (short, "front_far", (150, 154)),
    "missing": (lambda toy: without(toy, "hind_far"), "hind_far", (55, 85)),
    "doubt": (
        lambda toy: toy.confidence.update(hind_far_top=0.3, hind_far_foot=0.1),
        "hind_far",
        (85, GROUND),
    ),
    "facing": (lambda toy: setattr(toy, "facing_confidence", 0.55), "back", (180, 85)),
}


def test_a_clean_rig_is_good(tmp_path):
    found = review(Toy(), tmp_path)
    assert found == {"verdict": "good", "problems": [], "line": "Review: rex is good."}
    damage = clip_damage(tmp_path / "spine", "walk")
    assert damage.smeared == damage.loose == 0


@pytest.mark.parametrize("kind", LIMITS)
def test_each_fault_is_found_placed_ringed_and_given_a_real_fix(tmp_path, kind):
    spoil, part, place = BREAKAGES[kind]
    spoil(toy := Toy())
    found = review(toy, tmp_path)
    problem = next(
        each for each in found["problems"] if (each["kind"], each["part"]) == (kind, part)
    )
    assert found["verdict"] != "good"
    assert found["problems"][0]["sentence"] in found["line"]
    assert math.dist(problem["place"], place) < 13
    sheet = read_png(tmp_path / "review.png")
    assert (np.isin(sheet[..., 1], (50, 210)) & (sheet[..., 0] == 255)).sum() > 80

    keys = [word.rstrip(".,;") for word in problem["fix"].split() if word.startswith("subjects.")]
    values = {"joints": {}, "absent": [], "facing": "left", "region": "a.png", "image": "a.png"}
    values["choke"] = 2
    assert keys
    for key in keys:
        _, subject, *names = key.split(".")
        settings = values[names[-1]]
        for name in reversed(names):
            settings = {name: settings}
        assert subject == "rex"
        assert SubjectSettings.model_validate({"source": "rex.png", **settings}) != UNTOUCHED


def test_a_fault_of_shape_is_shown_in_the_gait(tmp_path):
    BREAKAGES["stump"][0](toy := Toy())
    assert review(toy, tmp_path)["problems"][0]["clip"] == "walk"


def test_what_hangs_from_the_head_is_no_stump(tmp_path):
    toy = Toy()
    toy.pen("body").line([(222, 62), (222, 195)], "brown", 10)
    assert review(toy, tmp_path)["verdict"] == "good"


def test_a_limb_that_the_user_leaves_out_is_not_missed(tmp_path):
    without(toy := Toy(), "hind_far")
    assert review(toy, tmp_path, absent={"f000": ("hind_far",)})["verdict"] == "good"


def test_two_lost_legs_break_the_subject(tmp_path):
    without(toy := Toy(), "hind_far")
    without(toy, "hind_near")
    assert review(toy, tmp_path)["verdict"] == "broken"


def test_a_captured_clip_may_leave_the_ground(tmp_path):
    BREAKAGES["float"][0](toy := Toy())
    assert review(toy, tmp_path, fits=("walk",))["verdict"] == "good"


def test_damage_is_the_share_of_the_visible_pixels(tmp_path):
    toy = Toy()
    toy.keys.clear()
    toy.key("hind_near", "translate", {"x": -45, "y": 0})
    toy.key("front_far", "scale", {"y": 2})
    damage = clip_damage(toy.write(tmp_path), "walk")
    body = np.count_nonzero(np.array(toy.images["body"])[..., 3])
    under_body, whole = 13 * (GROUND - 121), 13 * 108
    area = body + whole + 4 * under_body
    assert damage.loose == pytest.approx(whole / area, rel=0.03)
    assert damage.smeared == pytest.approx(2 * under_body / area, rel=0.04)


def test_travel_mirroring_and_a_views_scale_are_no_damage(tmp_path):
    toy = Toy()
    toy.keys["f000/view"] = {"scale": [{"x": -3, "y": 3}], "translate": [{"x": 500, "y": -90}]}
    assert review(toy, tmp_path)["verdict"] == "good"


def test_stretch_is_the_larger_singular_value():
    rest, posed = np.random.default_rng(0).normal(size=(2, 3, 2))
    matrix = np.linalg.solve(rest[1:] - rest[0], posed[1:] - posed[0])
    found = stretches(rest, posed, np.array([[0, 1, 2]]))
    assert np.ravel(found) == pytest.approx([np.linalg.norm(matrix, 2), np.linalg.det(matrix)])


def test_long_and_many_clips_cost_less_than_in_proportion():
    assert frame_count(120, 6) < 3 * frame_count(1, 6)
    assert 24 * frame_count(1, 24) <= 2 * 6 * frame_count(1, 6)
