import re
import shutil

import numpy as np
import pytest

import rigc
from rigc.compiler.text import key_time, number_text
from rigc.runtime import load_skeleton
from tests.oracle.spine_core import largest_gap
from tests.rigc.fish import GONE, Fish, at, load, paint

SKIN = "skins.0.attachments"
SQUASH = {
    "plate": (800, 720),
    "shadow": (268, 76),
    "ball": (240, 240),
    "arm_b": (72, 216),
    "arm_f": (72, 124),
    "hand_f": (68, 112),
    "torso": (208, 184),
    "scarf_tail": (280, 184),
    "scarf_knot": (180, 78),
    "head": (256, 236),
    **dict.fromkeys(("leg_l", "leg_r"), (84, 124)),
    **dict.fromkeys(("ear_l", "ear_r"), (92, 114)),
    **dict.fromkeys(("eyes", "eyes_shut"), (216, 84)),
}
UPSTREAM = {
    "drop": {"ground-bg": (1251, 394), "rock": (88, 75), "stick": (44, 267), "sword": (44, 275)},
    "pendulum-and-block": {"pendulum": (745, 212), "square": (159, 159)},
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    fish = Fish(tmp_path_factory.mktemp("fish"))
    return fish, fish.build()


@pytest.mark.parametrize("name", UPSTREAM)
def test_upstream_specs_give_upstream_bytes(data, tmp_path, name):
    source, art = data / "rigc-specs" / name, tmp_path / "examples/1-weight-and-mass/images"
    paint(art, UPSTREAM[name])
    out = tmp_path / "a/b/c/d"
    rigc.build(source / f"{name}.rig.json", source / f"{name}.motion.json", out, images=art)
    for expected in source.glob("skeleton.*"):
        unhashed = re.sub(rb' *"hash": "\w{16}",\n', b"", (out / expected.name).read_bytes())
        assert unhashed == expected.read_bytes()


def test_upstream_squash_builds_under_both_profiles(data, tmp_path):
    source = data / "rigc-specs/squash"
    paint(tmp_path, SQUASH)
    specs = source / "rig.json", source / "motion.json"
    report = rigc.build(*specs, tmp_path, images=tmp_path, profile="spine-html")
    assert report.warnings == []
    bounce = load(tmp_path / "skeleton.json")["animations"]["bounce"]
    assert bounce["bones"]["ear_l"] == bounce["bones"]["ear_r"]
    first = at(bounce, "attachments.default.ball.ball.deform.0")
    assert first == {"time": 0, "curve": [0.1428, 0, 0.272, 0.36]}


def test_spine_core_plays_every_feature_as_we_do(built, spine_packages):
    assert largest_gap(built[0].out) < 0.01


def test_orders_of_fields(built):
    fish, skeleton = built
    assert fish.report.warnings == []
    assert " ".join(skeleton) == "skeleton bones slots skins events animations constraints"
    groups = " ".join(skeleton["animations"]["swim"])
    assert groups == "slots bones ik transform physics attachments drawOrder events"
    assert " ".join(skeleton["bones"][2]) == "name parent length x rotation"
    mesh = " ".join(at(skeleton, f"{SKIN}.body.body"))
    assert mesh == "type uvs triangles vertices hull width height"
    assert "spare" not in [slot["name"] for slot in skeleton["slots"]]


EXPECTED = {
    "animations.flap.bones.fin.rotate.0": {"time": 0, "value": 10, "curve": [0.12, 10, 0.28, 30]},
    "slots.5": {"name": "eye", "bone": "bubble", "attachment": "open", "color": "ff8000ff"},
    "slots.6": {"name": "hit", "bone": "body"},
    f"{SKIN}.fin.fin": {"width": 30, "height": 18, "x": 8},
    f"{SKIN}.body.body.vertices": [
        *(1, 1, -30, -15, 1),
        *(2, 1, 30, -15, 0.5, 5, 22, -15, 0.5),
        *(1, 5, 22, 15, 1),
        *(1, 1, -30, 15, 1),
    ],
    "constraints.2": {
        "name": "wobble",
        "type": "physics",
        "bone": "bubble",
        "x": 1,
        "strength": 80,
    },
    "animations.swim.bones.tip.rotate": [
        {"time": 0.375, "value": 0, "curve": [0.475, 5, 0.775, 20]},
        {"time": 0.875, "value": 20},
    ],
    "animations.swim.bones.body.translate.0.curve": [0.3, 0, 0.7, 10, 0.3, 0, 0.7, -4],
    "animations.swim.slots.fin.rgba.1": {"time": 1, "color": "ff80004d"},
    "animations.swim.slots.fin.rgba.0.curve.3": 1.5,
    "animations.swim.slots.eye.attachment.1": {"time": 0.6, "name": None},
    "animations.swim.physics.wobble": {
        "mix": [{"time": 0, "value": 1, "curve": "stepped"}, {"time": 1, "value": 0.5}],
        "reset": [{"time": 0.5}],
    },
    "animations.swim.ik.reach.0": {"time": 0, "mix": 0, "curve": [0.3, 0, 0.7, 1, 0.3, 0, 0.7, 0]},
    "animations.swim.transform.follow.0.curve": [
        *(0.3, 1, 0.7, 1),
        *(0.3, 0, 0.7, 0.5) * 2,
        *(0.3, 1, 0.7, 1) * 3,
    ],
    "animations.swim.attachments.default.body.body.deform": [
        {"time": 0, "curve": [0.3, 0, 0.7, 1]},
        {"time": 1, "offset": 6, "vertices": [3, 4]},
    ],
    "animations.swim.drawOrder": [
        {"time": 0.2, "offsets": [{"slot": "body", "offset": 1}, {"slot": "eye", "offset": -1}]},
        {"time": 0.8},
    ],
    "animations.swim.events.0": {"time": 0.5, "name": "splash", "int": 2},
}


@pytest.mark.parametrize("path", EXPECTED)
def test_emitted_value(built, path):
    assert at(built[1], path) == EXPECTED[path]


def test_numbers_and_times():
    texts = {1e-6: "0.000001", -1e-9: "0", 2.0: "2", 2.5e-6: "0.000003", -2.5e-6: "-0.000002"}
    assert {value: number_text(value) for value in texts} == texts
    assert [key_time(t) for t in (1 / 6, 0.7, 1 / 3, 0.4999999)] == [
        0.166666,
        0.7,
        0.333333,
        0.499999,
    ]


CHANGES = {
    "a region's path is its image's name": (
        {"rig.skins.default.fin.fin.image": "tail.png"},
        {f"{SKIN}.fin.fin": {"width": 8, "height": 24, "path": "tail", "x": 8}},
    ),
    "a mesh takes size and path from its image": (
        {"rig.skins.default.body.body.image": "fin.png"},
        {f"{SKIN}.body.body.path": "fin", f"{SKIN}.body.body.width": 30},
    ),
    "a placeholder repeated in a later skin gets its page": (
        {"rig.skins.gold": {"fin": {"fin": {"image": "gold.png"}}}},
        {"skins.1.attachments.fin.fin": {"width": 4, "height": 5, "path": "gold"}},
    ),
    "inherit keeps a spelling that Spine reads, and mends another": (
        {"rig.bones.1.inherit": "NoScale", "rig.bones.6.inherit": "NOSCALE"},
        {"bones.1.inherit": "NoScale", "bones.6.inherit": "noScale"},
    ),
    "a note among names is not a name": (
        {"rig.events.note": "x", "rig.skins.default.fin.note": "x", "motion.easings.note": "x"},
        {f"{SKIN}.fin": {"fin": {"width": 30, "height": 18, "x": 8}}},
    ),
    "a stated default is emitted": ({"rig.bones.0.scaleX": 1}, {"bones.0.scaleX": 1}),
    "scaleYMode means scaleY": (
        {
            "rig.constraints.2": {
                "name": "p",
                "type": "physics",
                "bone": "lip",
                "x": 1,
                "scaleYMode": "volume",
            }
        },
        {"constraints.2.scaleY": "volume", "constraints.3.name": "wobble"},
    ),
    "raw indices pass through": (
        {
            "rig.skins.default.hit.box.boneIndexing": "raw",
            "rig.skins.default.hit.box.vertices": [1, 2, 0, 0, 1] * 3,
        },
        {f"{SKIN}.hit.box.vertices": [1, 2, 0, 0, 1] * 3},
    ),
    "a polygon deforms by vertex": (
        {
            "motion.animations.swim.deform.0.slot": "hit",
            "motion.animations.swim.deform.0.attachment": "box",
        },
        {"animations.swim.attachments.default.hit.box.deform.1.offset": 4},
    ),
    "an empty animation is kept": (
        {"motion.animations.still": {"duration": 0, "tracks": []}},
        {"animations.still": {}},
    ),
    "an easing may overshoot in time": (
        {"motion.easings.soft": [2, 0, -1, 1], "motion.animations.swim": GONE},
        {"animations.flap.bones.fin.rotate.0.curve": [0.8, 10, -0.4, 30]},
    ),
}


@pytest.mark.parametrize("case", CHANGES)
def test_variation(tmp_path, case):
    changes, expected = CHANGES[case]
    paint(tmp_path / "art", {"gold": (4, 5)})
    skeleton = Fish(tmp_path).build(changes)
    assert {path: at(skeleton, path) for path in expected} == expected


def test_unknown_fields_warn_with_the_nearest_name(tmp_path):
    fish = Fish(tmp_path)
    key = "motion.animations.flap.tracks.0.keys.0"
    fish.build({"rig.bones.1.rotaton": 3, "rig.bones.1.note": "fine", f"{key}.easing": "soft"})
    bone, ease = fish.report.warnings
    assert 'rig.json: bones[1] "body".rotaton' in bone and '"rotation"' in bone
    assert "keys[0].easing" in ease and '"ease"' in ease


def test_atlas_names_the_art_or_its_copies(built, tmp_path):
    assert built[0].atlas.split("\n\n")[1] == (
        "../art/fin.png\nsize: 30, 18\nfilter: Linear, Linear\npma: false\n"
        "fin\nbounds: 0, 0, 30, 18\noffsets: 0, 0, 30, 18\nrotate: 0"
    )
    fish = Fish(tmp_path)
    paint(tmp_path / "art/other", {"Fin": (3, 3)})
    fish.build({"rig.skins.default.fin.more": {"image": "other\\Fin.png"}}, copy_images=True)
    assert "\nFin-2.png\nsize: 3, 3\n" in fish.atlas
    shutil.rmtree(tmp_path / "art")
    assert rigc.validate(fish.out).ok


def test_a_packed_atlas_supplies_regions_and_sizes(tmp_path):
    fish = Fish(tmp_path)
    paint(tmp_path / "packed", {"sheet": (64, 64)})
    body = "size:64,64\npma:true\nfin\nbounds:1,2,20,10\noffsets:3,4,30,18\nrotate:90\n"
    body += "other\nbounds:40,0,9,9\n"
    (tmp_path / "packed/a.atlas").write_bytes(
        f"\ufeff\nsheet.png\n{body}".replace("\n", "\r\n").encode()
    )
    skeleton = fish.build({"rig.atlas": "packed/a.atlas", "rig.skins.default.fin.fin.image": GONE})
    assert at(skeleton, f"{SKIN}.fin.fin") == {"width": 30, "height": 18, "x": 8}
    assert fish.atlas.startswith(f"../packed/sheet.png\n{body}\n../art/body.png\n")


def mesh_of(fish, slot):
    """Return the setup pose's world vertices, and each vertex's {bone: weight}."""
    skeleton = load_skeleton(fish.out)
    (draw,) = [each for each in skeleton.pose().draws() if each.slot == slot]
    flat = iter(at(load(fish.out / "skeleton.json"), f"{SKIN}.{slot}.{slot}.vertices"))
    runs = [[[next(flat) for _ in range(4)] for _ in range(count)] for count in flat]
    names = list(skeleton.bones)
    return draw, [{names[bone]: weight for bone, _, _, weight in run} for run in runs]


def test_ring(built):
    draw, weights = mesh_of(built[0], "mouth")
    points = [[10, 0], [10, -10], [6, 0], [4, -4], [3, 0], [2, -2], [0, 0]]
    assert draw.vertices[[0, 1, 6, 7, 12, 13, 18]] == pytest.approx(np.array(points), abs=1e-5)
    assert weights == [{"body": 1}] * 12 + [{"body": 0.5, "lip": 0.5}] * 6 + [{"lip": 1}]
    assert draw.triangles[[0, 1, 12, 29]].tolist() == [
        [0, 1, 7],
        [0, 7, 6],
        [6, 7, 13],
        [17, 12, 18],
    ]


def test_ring_shares_between_controls_and_ramps(tmp_path):
    fish, ring = Fish(tmp_path), "rig.skins.default.mouth.mouth.generator"
    fish.build(
        {f"{ring}.controls": ["fin", "lip"], f"{ring}.bias": {"axis_deg": 0, "ramp": [-2, 2]}}
    )
    weights = mesh_of(fish, "mouth")[1]
    assert weights[12] == {"body": 0.75, "lip": 0.25}
    assert weights[13] == {"body": 0.5, "lip": 0.421875, "fin": 0.078125}
    assert weights[15] == {"body": 0.75, "fin": 0.25}
    assert weights[16] == {"body": 1}


def test_ribbon(built):
    draw, weights = mesh_of(built[0], "tail")
    assert draw.vertices[[0, 4, 5, 9]] == pytest.approx(
        np.array([[-4, 12], [-4, -12], [4, -12], [4, 12]])
    )
    rows = [
        {"body": 1},
        {"body": 0.5, "fin": 0.5},
        {"fin": 1},
        {"fin": 0.5, "tip": 0.5},
        {"tip": 1},
    ]
    assert weights == rows + rows[::-1]
    assert draw.triangles[:2].tolist() == [[0, 1, 8], [0, 8, 9]]


@pytest.mark.parametrize(
    "mode",
    ["normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection"],
)
def test_generated_meshes_lie_flat_under_any_setup_transform(built, tmp_path, mode):
    fish = Fish(tmp_path)
    body = {"scaleX": -2, "scaleY": 0.5, "rotation": 25, "shearY": 10}
    fish.build({f"rig.bones.1.{k}": v for k, v in body.items()} | {"rig.bones.2.inherit": mode})
    expected = mesh_of(built[0], "tail")[0].vertices
    assert mesh_of(fish, "tail")[0].vertices == pytest.approx(expected, abs=1e-4)


def test_the_hash_follows_the_content_alone(tmp_path):
    first, same = (Fish(tmp_path / name).build()["skeleton"]["hash"] for name in "ab")
    other = Fish(tmp_path / "c").build({"motion.animations.flap.tracks.0.keys.1.v": [31]})
    assert first == same != other["skeleton"]["hash"]


def test_manifest_places_bones_and_parts(tmp_path):
    fish = Fish(tmp_path, cut=True)
    skeleton = fish.build(profile="spine-html")
    del skeleton["skeleton"]["hash"]
    assert skeleton["skeleton"] == {"spine": "4.3.13", "x": 0, "y": 0, "width": 60, "height": 30}
    places = [[bone.get(key) for key in ("x", "y", "rotation")] for bone in skeleton["bones"][1:5]]
    assert places == [[10, 25, -90], [8, 7, None], [45, 15, None], [3, -1, 30]]
    assert at(skeleton, f"{SKIN}.fin.fin") == {"width": 30, "height": 18, "rotation": 90}
    assert list(at(skeleton, f"{SKIN}.eye")) == ["open", "shut"]
    assert fish.atlas.startswith("../art/body.png")
    assert [note.split(":")[0] for note in fish.report.notes] == ["DROP  eye/c", "ABSENT  hat"]
    assert mesh_of(fish, "mouth")[0].vertices[6] == pytest.approx([51, 15], abs=1e-5)


def test_manifest_parts_stay_put_under_a_scaled_bone(tmp_path):
    fish = Fish(tmp_path, cut=True)
    fish.build({"rig.bones.1.scaleX": 2, "rig.bones.1.scaleY": -2})
    (fin,) = [draw for draw in load_skeleton(fish.out).pose().draws() if draw.slot == "fin"]
    assert fin.vertices == pytest.approx([2, 26] + fin.uvs * [30, -18], abs=1e-4)


def test_manifest_ribbon(tmp_path):
    fish = Fish(tmp_path, cut=True)
    fish.build(
        {
            "manifest.parts.2.mesh": {"kind": "ribbon", "rows": 3, "chain": ["lip"]},
            "rig.bones.3.from": GONE,
        }
    )
    draw, weights = mesh_of(fish, "mouth")
    assert draw.vertices[0] == pytest.approx([35, 25]) and weights[1] == {"mouth": 0.5, "lip": 0.5}
