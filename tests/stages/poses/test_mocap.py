import numpy as np
import pytest
from foundrig.model.kinematics import posed_tails
from foundrig.plumbing.errors import InputError
from foundrig.poses.mocap.clip import bvh_motion
from foundrig.poses.settings import ClipSettings

from tests.figures import figure


def joint(name, offset, *children):
    inside = "".join(children) or "End Site\n{\nOFFSET 0 -1 1\n}\n"
    channels = "CHANNELS 3 Zrotation Xrotation Yrotation"
    return f"JOINT {name}\n{{\nOFFSET {offset}\n{channels}\n{inside}}}\n"


def marching():
    """A synthetic performer who faces +z, swings straight legs, and raises the left arm."""
    limbs = [
        joint(f"{s}_{a}", f"{x} {y} 0", joint(f"{s}_{b}", "0 -4 0", joint(f"{s}_{c}", "0 -4 0")))
        for a, b, c, y in (("hip", "knee", "ankle", 0), ("shoulder", "elbow", "wrist", 6))
        for s, x in (("l", 1), ("r", -1))
    ]
    values, phase = np.zeros((61, 14, 3)), np.linspace(0, 4 * np.pi, 61)
    values[:, 1, 1], values[:, 4, 1] = 25 * np.cos(phase), -25 * np.cos(phase)
    values[:, 2, 1], values[:, 5, 1] = (50 * np.maximum(s * np.sin(phase), 0) for s in (1, -1))
    values[:, 7, 0] = np.linspace(0, 170, 61)
    values = np.column_stack([8 * np.cos(np.radians(values[:, 1, 1])), values.reshape(61, -1)])
    rows = "\n".join(" ".join(f"{v:.3f}" for v in row) for row in values)
    root = joint("hips", "0 9 0", *limbs, joint("head", "0 7 0")).replace("JOINT", "ROOT", 1)
    root = root.replace("CHANNELS 3", "CHANNELS 4 Yposition", 1)
    return f"HIERARCHY\n{root}MOTION\nFrames: 61\nFrame Time: 0.0333333\n{rows}\n"


def motion_of(tmp_path, text, name="walker", encoding="utf-8", **settings):
    (tmp_path / "a.bvh").write_text(text, encoding=encoding)
    return bvh_motion(figure(name), tmp_path / "a.bvh", ClipSettings(bvh="a.bvh", **settings))


def heights(character, motion, bones):
    columns = [character.skeleton.names.index(bone) for bone in bones]
    return posed_tails(character.skeleton, motion.postures)[:, columns, 1] / character.height


def test_a_walk_gets_its_speed_and_footsteps_and_loops(tmp_path):
    motion = motion_of(tmp_path, marching(), loop=True)
    assert 0.5 < motion.speed / figure("walker").height < 1
    assert {event.text for event in motion.events} == {"leg_near", "leg_far"}
    assert motion.contacts.any(axis=1).mean() > 0.9
    assert motion.postures[0].origins == pytest.approx(motion.postures[-1].origins)


def test_seen_from_the_front_the_left_arm_is_on_the_right(tmp_path):
    person, motion = figure("person"), motion_of(tmp_path, marching(), "person")
    arms = sorted(
        person.skeleton.with_role("arm"), key=lambda a: person.skeleton.heads[a.bones[0], 0]
    )
    left, right = heights(person, motion, [f"{arm.name}_lower" for arm in arms])[-1]
    assert left < 0.6 and right > 0.9


def test_a_file_reads_the_same_however_it_was_saved(tmp_path):
    plain = motion_of(tmp_path, marching()).postures.origins
    saved = marching().replace("\n", " \r\n\r\n").replace("JOINT ", "JOINT\tmixamorig:")
    assert (motion_of(tmp_path, saved, encoding="utf-8-sig").postures.origins == plain).all()


def test_start_duration_and_speed_pick_a_part(tmp_path):
    part = motion_of(tmp_path, marching(), start=1, duration=0.5, speed=2)
    assert part.duration == 0.25


@pytest.mark.parametrize(
    ("typed", "mistyped", "message"),
    [
        ("l_knee", "bone7", "lacks these joints: left knee"),
        ("HIERARCHY", "Kaydara FBX", "line 1: is not BVH"),
        ("OFFSET 0 9 0", "OFFSET 0 9", "line 4: has 2 numbers where 3"),
        ("170.000", "nan", "not a number"),
        ("170.000", "", "has 42 numbers where 43"),
        ("0.0333333", "5", "limit is 120"),
        ("MOTION", "", "cannot be read"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, typed, mistyped, message):
    with pytest.raises(InputError, match=rf"a\.bvh.*{message}"):
        motion_of(tmp_path, marching().replace(typed, mistyped))


@pytest.mark.parametrize("file", ["jumping_jacks", "wave_hello", "jesse_dance"])
@pytest.mark.parametrize("name", ["person", "walker"])
def test_real_recordings_raise_a_hand_and_keep_to_the_ground(data, file, name):
    character = figure(name)
    motion = bvh_motion(character, data / f"bvh/{file}.bvh", ClipSettings())
    assert heights(character, motion, ["arm_near_lower", "arm_far_lower"]).max() > 0.8
    assert np.median(heights(character, motion, ["head"])) > 0.75
    assert motion.contacts.any(axis=1).mean() > 0.5
