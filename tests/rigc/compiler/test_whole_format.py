"""A spec that has the parts of Spine 4.3 which the fish lacks."""

import numpy as np
import pytest

import rigc
from rigc.runtime import load_skeleton
from tests.oracle.spine_core import largest_gap
from tests.rigc.fish import load, paint, save

LINE = [-10, 50, 0, 50, 30, 50, 60, 50, 90, 50, 100, 50]
MESH = {
    "uvs": [0, 0, 1, 0, 0, 1],
    "triangles": [0, 2, 1],
    "vertices": [0, 9, 9, 9, 0, 0],
    "hull": 3,
}
RIG = {
    "spec": "rigc-rig/1",
    "name": "cart",
    "skeleton": {"width": 100, "height": 100},
    "bones": [
        {"name": "root"},
        {"name": "cart", "parent": "root", "length": 10},
        {"name": "flag", "parent": "cart"},
        {"name": "dial", "parent": "root", "rotation": 45},
        {"name": "crest", "parent": "root", "skins": ["gold"]},
    ],
    "slots": [
        {"name": "rail", "bone": "root", "attachment": "rail"},
        {"name": "cart", "bone": "cart", "attachment": "cart", "dark": "000000"},
        {"name": "flag", "bone": "flag", "attachment": "flag"},
        {"name": "crest", "bone": "crest", "attachment": "crest"},
    ],
    "skins": {
        "default": {
            "rail": {
                "rail": {"type": "path", "vertexCount": 6, "vertices": LINE, "lengths": [90, 180]},
                "stop": {"type": "point", "x": 90, "y": 50},
            },
            "cart": {"cart": {"type": "mesh", "image": "cart.png", **MESH}},
            "flag": {"flag": {"image": "flag.png", "sequence": {"count": 2, "digits": 2}}},
            "crest": {"crest": {"image": "gold.png"}},
        },
        "gold": {"cart": {"cart": {"type": "linkedmesh", "source": "cart", "image": "gold.png"}}},
    },
    "constraints": [
        {"name": "ride", "type": "path", "bones": ["cart"], "slot": "rail"},
        {"name": "hoist", "type": "slider", "animation": "raise", "skins": ["gold"]}
        | {"bone": "dial", "property": "rotate", "local": True, "scale": 1 / 90},
        {"name": "sway", "type": "physics", "bone": "flag", "rotate": 1},
    ],
}


def track(target, name, kind, first, last):
    return {target: name, "property": kind, "keys": [{"t": 0, "v": first}, {"t": 1, "v": last}]}


ROLL = {
    "duration": 1,
    "tracks": [
        track("path", "ride", "position", [0], [1]),
        track("path", "ride", "mix", [0.5, 1, 1], [1, 1, 1]),
        track("slider", "hoist", "mix", [0], [1]),
        track("physics", "sway", "wind", [0], [5]),
        track("bone", "flag", "inherit", "onlyTranslation", "normal"),
        track("slot", "flag", "alpha", [1], [0]),
        track("slot", "cart", "rgba2", [1, 1, 1, 1, 0, 0, 0], [1, 0, 0, 1, 0, 1, 0]),
    ],
    "sequence": [{"slot": "flag", "attachment": "flag", "keys": [{"t": 0.4, "index": 1}]}],
    "drawOrderFolder": [
        {
            "slots": ["flag", "cart"],
            "keys": [{"t": 0.4, "offsets": [{"slot": "cart", "offset": 1}]}],
        }
    ],
}
RAISE = {"duration": 1, "tracks": [track("bone", "flag", "translatey", [0], [40])]}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cart")
    paint(folder, dict.fromkeys(("cart", "gold", "flag01", "flag02"), (8, 8)))
    save(folder / "rig.json", RIG)
    animations = {"roll": ROLL, "raise": RAISE}
    save(
        folder / "motion.json",
        {"spec": "rigc-motion/1", "archetype": "cart", "animations": animations},
    )
    report = rigc.build(
        folder / "rig.json", folder / "motion.json", folder / "out", copy_images=True
    )
    assert report.warnings == []
    return folder / "out"


def test_it_plays_as_written(built):
    gold, plain = (load_skeleton(built, skin=skin).pose("roll", 0.5) for skin in ("gold", None))
    assert np.allclose(plain.bone("flag")[:, 2], (45, 50))
    assert np.allclose(gold.bone("flag")[:, 2], (45, 50 + 40 / 2 / 2))
    assert [draw.page for draw in plain.draws()] == ["flag02.png", "cart.png"]
    assert [draw.page for draw in gold.draws()] == ["flag02.png", "gold.png", "gold.png"]
    flag, cart = plain.draws()
    assert (flag.colour[3], cart.colour, cart.dark) == (0.5, (1, 0.5, 0.5, 1), (0, 0.5, 0))
    skin = load(built / "skeleton.json")["skins"][0]
    assert skin["attachments"]["rail"]["stop"] == {"type": "point", "x": 90, "y": 50}


def test_spine_core_agrees(built, spine_packages):
    assert largest_gap(built, physics=True, skin="gold") < 0.01
