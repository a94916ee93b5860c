"""The released joints, handles, bones, slots and constraints keep their names and meanings.

Spots of colour are painted on the pictures. Motion specs key the bones, `rigc render` draws the
result, and the spots show what moved, and where to.
"""

import json
from functools import cache

import numpy as np
import pytest
import yaml
from PIL import Image, ImageDraw

from tests.released.release import ARMS, BIPED_LEGS, LEGS, V1, Folder, by_name, descends, lacks

COLOURS = [(0, 255, 0), (0, 0, 255), (255, 0, 255), (0, 255, 255), (255, 255, 0), (128, 0, 255)]
DOG_SPOTS = {
    "front_near": (294, 246),
    "front_far": (219, 242),
    "hind_near": (139, 246),
    "hind_far": (63, 242),
    "head": (335, 79),
    "tail": (31, 81),
}
PERSON_SPOTS = {
    "leg_near": (85, 265),
    "leg_far": (137, 265),
    "arm_near": (61, 155),
    "arm_far": (155, 155),
    "head": (108, 33),
}
SPOTS = {"dog": DOG_SPOTS, "person": PERSON_SPOTS}
FEET = {"dog": LEGS, "person": BIPED_LEGS}
# Each bone, and a spot that it carries.
CARRIED = {
    "dog": {"back": "head", "neck": "head", "head": "head", "tail": "tail", "tail_end": "tail"},
    "person": {"hips": "head", "chest": "head", "head": "head"}
    | {f"{arm}_{part}": arm for arm in ARMS for part in ("upper", "lower")},
}
LEG_PARTS = ("upper", "lower", "foot")
TURN = 30  # degrees, anticlockwise
STEP = (-25, 35)  # of a foot's target: back and up, so within reach


def animation(bone=None, property="rotate", value=(TURN,), freed=None):
    """Hold one bone at one value, perhaps with a leg's IK off."""
    keys = [{"t": time, "v": list(value)} for time in (0, 0.1)]
    tracks = [{"bone": bone, "property": property, "keys": keys}] if bone else []
    off = [{"constraint": f"f000/{freed}", "keys": [{"t": 0, "mix": 0}, {"t": 0.1, "mix": 0}]}]
    return {"duration": 0.1, "tracks": tracks} | ({"ik": off} if freed else {})


def animations(subject):
    made = {
        "rest": animation("place", "translate", (0, 0)),
        "place": animation("place", "translate", (20, 10)),
        "flip": animation("flip", "scale", (-1, 1)),
        "view": animation("f000/view", "scale", (0.8, 0.8)),
        "head_skin": animation("f000/head_skin", "translate", (12, 0)),
    }
    made |= {bone: animation(f"f000/{bone}") for bone in CARRIED[subject]}
    for leg in FEET[subject]:
        made[f"{leg}_target"] = animation(f"f000/{leg}_target", "translate", STEP)
        made[f"{leg}_freed"] = animation(freed=leg)
        made |= {f"{leg}_{part}": animation(f"f000/{leg}_{part}", freed=leg) for part in LEG_PARTS}
    return made


def add_subject(project, name, **settings):
    spots = SPOTS[name]
    with Image.open(V1 / f"pictures/{name}.png") as picture:
        alpha = picture.getchannel("A")
        for (x, y), colour in zip(spots.values(), COLOURS, strict=False):
            ImageDraw.Draw(picture).ellipse([x - 4, y - 4, x + 4, y + 4], colour)
        picture.putalpha(alpha)
        picture.save(project.root / f"archive/{name}.png")
    spec = {"spec": "rigc-motion/1", "archetype": name, "animations": animations(name)}
    (project.root / f"archive/{name}.json").write_text(json.dumps(spec), encoding="utf-8")
    # The ends are placed, so that no name depends on a guess at near and far.
    ends = {f"{limb}_foot": limb for limb in FEET[name]} | {f"{arm}_hand": arm for arm in ARMS}
    joints = {joint: list(spots[limb]) for joint, limb in ends.items() if limb in spots}
    return settings | {
        "source": f"archive/{name}.png",
        "overrides": {"f000": {"joints": joints}},
        "clips": {clip: {"motion": f"archive/{name}.json"} for clip in spec["animations"]},
    }


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Folder(tmp_path_factory.mktemp("skeletons"))
    subjects = {
        "dog": add_subject(project, "dog", facing="right"),
        "person": add_subject(project, "person", body="biped", facing="front"),
        "shape": {"source": "archive/person.png", "body": "generic"},
    }
    (project.root / "pipeline.yaml").write_text(yaml.safe_dump({"subjects": subjects}), "utf-8")
    project.doit("spine")
    for name in SPOTS:
        flags = f"--candidate build/{name}/spine --fps 1 --max 640 --out {name}"
        project.run("rigc", "render", *flags.split())
    return project


def drawn(project, subject, name):
    sets = project.json(f"{subject}/frames.json")["sets"]
    (folder,) = [each["dir"] for each in sets if each["animation"] == name]
    return project.picture(f"{subject}/{folder}/f0000.png")


@cache
def spot(project, subject, name, which):
    """Where an animation draws a spot, in the skeleton's world."""
    colour = COLOURS[list(SPOTS[subject]).index(which)]
    planes = zip(drawn(project, subject, name).transpose(2, 0, 1), colour, strict=True)
    rows, columns = np.nonzero(np.all([abs(plane - level) < 50 for plane, level in planes], axis=0))
    assert len(rows), f"{name} hides the spot on {which}"
    box = project.json(f"{subject}/frames.json")["viewport"]
    x, y = (np.median([columns, rows], axis=1) + 0.5) / box["scale"]
    return np.array([box["x"] + x, box["y"] + box["height"] - y])


def moved(project, subject, name, which):
    return spot(project, subject, name, which) - spot(project, subject, "rest", which)


def in_world(project, subject, pixel):
    to_frame = project.json(f"build/{subject}/spine/clips.json")["views"]["f000"]["to_frame"]
    return np.linalg.solve(np.array(to_frame)[:, :2], np.subtract(pixel, np.array(to_frame)[:, 2]))


def handles(project, subject):
    return project.json(f"build/{subject}/f000/handles.json")


def skeleton(project, subject):
    return project.json(f"build/{subject}/spine/skeleton.json")


def limb_handles(limbs, middle, end):
    upper = {f"{limb}_upper": (f"{limb}_top", f"{limb}_{middle}") for limb in limbs}
    return upper | {f"{limb}_lower": (f"{limb}_{middle}", f"{limb}_{end}") for limb in limbs}


# A released bone starts where it did. A chain that gains bones still reaches its last joint.
HANDLES = {
    "dog": {
        "back": ("hip", "shoulder"),
        "neck": ("shoulder", "head"),
        "head": ("head", "nose"),
        "tail": ("tail_base", "tail_tip"),
    }
    | limb_handles(LEGS, "knee", "foot"),
    "person": {"hips": ("pelvis", "waist"), "chest": ("waist", "neck"), "head": ("neck", "crown")}
    | limb_handles(BIPED_LEGS, "knee", "foot")
    | limb_handles(ARMS, "elbow", "hand"),
    "shape": {
        "body": ("body_start", "body_end"),
        "branch1_1": ("branch1_joint0", "branch1_joint1"),
    },
}
LEG_BONES = [(subject, leg) for subject, legs in FEET.items() for leg in legs]


@pytest.mark.parametrize("subject", HANDLES)
def test_joints_and_handles(project, subject):
    found = handles(project, subject)
    assert not lacks(
        found, "body facing facing_confidence joints legs handles roles side_confidence warnings"
    )
    names = [handle["name"] for handle in found["handles"]]
    for place, handle in enumerate(found["handles"]):
        assert handle["parent"] in (names[:place] or [None])
        assert not lacks(found["joints"], " ".join(handle["joints"]))
    mask = project.picture(f"build/{subject}/f000/mask.png", "L")
    for name, (start, end) in HANDLES[subject].items():
        handle = by_name(found["handles"])[name]
        assert (handle["kind"], handle["joints"][0]) == ("bone", start)
        x, y = np.round(found["joints"][end]).astype(int)
        assert mask[y - 1 : y + 2, x - 1 : x + 2].max() >= 128, end


def test_a_quadrupeds_points_legs_and_roles(project):
    found = handles(project, "dog")
    for name in ("nose", "tail_tip"):
        assert by_name(found["handles"])[name]["kind"] == "point"
    for name in LEGS:
        leg = by_name(found["legs"])[name]
        assert (f"{leg['end']}_{leg['side']}", leg["foot"]) == (name, list(DOG_SPOTS[name]))
        assert found["roles"][name] == "found"
    assert not lacks(found["side_confidence"], "front hind")
    # The knee is the carpus or the hock, which are low on the leg: no elbow or stifle.
    assert all(found["joints"][f"{leg}_knee"][1] > 190 for leg in LEGS)


@pytest.mark.parametrize("subject", SPOTS)
def test_the_weights_columns_follow_the_handles(project, subject):
    found = handles(project, subject)
    vertices = project.arrays(f"build/{subject}/f000/mesh.npz")["vertices"]
    weights = project.arrays(f"build/{subject}/f000/weights.npz")["weights"]
    for which, pixel in SPOTS[subject].items():
        nearest = np.linalg.norm(vertices - pixel, axis=1).argmin()
        strongest = found["handles"][weights[nearest].argmax()]["name"]
        assert strongest.startswith(which) or (which, strongest) == ("head", "nose")


def test_the_tree_of_bones(project):
    lines = {
        "dog": ["back neck head", "back tail tail_end"]
        + [f"back {leg}_upper {leg}_lower {leg}_foot" for leg in LEGS],
        "person": ["hips chest head"]
        + [f"hips {leg}_upper {leg}_lower {leg}_foot" for leg in BIPED_LEGS]
        + [f"chest {arm}_upper {arm}_lower" for arm in ARMS],
        "shape": ["body branch1_1"],
    }
    for subject in lines:
        bones = skeleton(project, subject)["bones"]
        assert descends(bones, "root", "place", "ground")
        for line in lines[subject]:
            names = [f"f000/{name}" for name in line.split()]
            assert descends(bones, "place", "flip", "f000/view", *names), line
            assert [by_name(bones)[f"{name}_skin"]["parent"] for name in names] == names
        assert not [bone for bone in bones if bone.get("parent", "").endswith("_skin")]


@pytest.mark.parametrize(
    ("subject", "order"),
    [
        ("dog", "floor hind_far front_far tail body hind_near front_near"),
        ("person", "floor arm_far leg_far body leg_near arm_near"),
    ],
)
def test_slots_from_back_to_front(project, subject, order):
    found = skeleton(project, subject)
    assert [name for name in by_name(found["slots"]) if name in order.split()] == order.split()
    for name in order.split()[1:]:
        assert by_name(found["slots"])[name]["attachment"] == f"f000/{name}"
    (floor,) = found["skins"][0]["attachments"]["floor"].values()
    assert floor["type"] == "clipping" and "attachment" not in by_name(found["slots"])["floor"]


def test_built_in_clips(project):
    assert not lacks(skeleton(project, "person")["animations"], "idle walk reach")
    assert "idle" in skeleton(project, "shape")["animations"]


@pytest.mark.parametrize("subject", SPOTS)
def test_the_setup_pose_is_the_picture_with_its_origin_on_the_ground(project, subject):
    for which, pixel in SPOTS[subject].items():
        wanted = in_world(project, subject, pixel)
        assert spot(project, subject, "rest", which) == pytest.approx(wanted, abs=1.5), which
    assert 0 < min(spot(project, subject, "rest", leg)[1] for leg in FEET[subject]) < 15


@pytest.mark.parametrize("subject", SPOTS)
def test_place_flip_and_view_carry_the_whole_picture(project, subject):
    for which in SPOTS[subject]:
        rest = spot(project, subject, "rest", which)
        wanted = {"place": np.add(rest, (20, 10)), "flip": rest * (-1, 1), "view": rest * 0.8}
        for name, there in wanted.items():
            assert spot(project, subject, name, which) == pytest.approx(there, abs=2), (name, which)


def turned(project, subject, which, joint):
    """Where a spot goes when it turns rigidly about a joint."""
    pivot = complex(*in_world(project, subject, handles(project, subject)["joints"][joint]))
    there = pivot + (complex(*spot(project, subject, "rest", which)) - pivot) * 1j ** (TURN / 90)
    return [there.real, there.imag]


@pytest.mark.parametrize(
    ("subject", "bone"), [(subject, bone) for subject in CARRIED for bone in CARRIED[subject]]
)
def test_a_bone_turns_what_it_carries_about_its_joint(project, subject, bone):
    which = CARRIED[subject][bone]
    if bone in HANDLES[subject]:
        wanted = turned(project, subject, which, HANDLES[subject][bone][0])
        assert spot(project, subject, bone, which) == pytest.approx(wanted, abs=4)
    assert np.linalg.norm(moved(project, subject, bone, which)) > 2
    foot = FEET[subject][0]
    if bone not in ("back", "hips"):
        assert moved(project, subject, bone, foot) == pytest.approx([0, 0], abs=1)


@pytest.mark.parametrize("subject", SPOTS)
def test_the_mesh_is_bound_to_the_leaves(project, subject):
    assert np.linalg.norm(moved(project, subject, "head_skin", "head")) > 6


@pytest.mark.parametrize(("subject", "leg"), LEG_BONES)
def test_a_target_takes_its_foot_along(project, subject, leg):
    constraint = by_name(skeleton(project, subject)["constraints"])[f"f000/{leg}"]
    assert (constraint["type"], constraint["target"]) == ("ik", f"f000/{leg}_target")
    # The paw may turn about its ankle on the way, which takes the spot a little aside.
    miss = moved(project, subject, f"{leg}_target", leg) - STEP
    assert np.linalg.norm(miss) < 0.45 * np.linalg.norm(STEP)
    for other in set(FEET[subject]) - {leg}:
        assert moved(project, subject, f"{leg}_target", other) == pytest.approx([0, 0], abs=1)


@pytest.mark.parametrize(("subject", "leg"), LEG_BONES)
def test_a_mix_of_0_frees_a_leg_for_keyed_rotation(project, subject, leg):
    assert moved(project, subject, f"{leg}_freed", leg) == pytest.approx([0, 0], abs=1)
    for part, joint in (("upper", "top"), ("lower", "knee")):
        wanted = turned(project, subject, leg, f"{leg}_{joint}")
        assert spot(project, subject, f"{leg}_{part}", leg) == pytest.approx(wanted, abs=5), part
    change = drawn(project, subject, f"{leg}_foot") - drawn(project, subject, f"{leg}_freed")
    assert (np.abs(change).max(axis=2) > 40).sum() > 20
