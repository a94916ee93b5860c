import json

import numpy as np
import pytest
from foundrig.export.baking import bake_physics
from foundrig.export.settings import TargetSettings
from foundrig.export.spine_4 import as_version, left_out
from foundrig.export.targets import write_target
from foundrig.plumbing.files import read_png

from rigc.atlas import read_atlas
from rigc.runtime import Skeleton
from tests.oracle.engines import as_played, play_older, vertex_gaps


def write(folder, emitted, target, **settings):
    settings = TargetSettings(subject="dog", targets=(target,), **settings)
    return write_target(folder / target, target, emitted, settings)


@pytest.mark.parametrize("version", ["4.2", "4.1", "4.0", "3.8"])
def test_each_runtime_plays_as_4_3_does(emitted, played, tmp_path, spine_packages, version):
    assert write(tmp_path, emitted, f"spine-{version}") == []
    files = (tmp_path / f"spine-{version}/skeleton.{kind}" for kind in ("json", "atlas"))
    theirs = play_older(version, *files, played, skin="green")
    gaps = vertex_gaps(theirs, played)
    assert max(gaps.values()) < 0.5, gaps
    assert len(theirs["ik"]) == 8
    for name, clip in emitted.index["clips"].items():
        assert theirs["clips"][name]["duration"] == pytest.approx(clip["duration"], abs=1e-3)
    assert theirs["clips"]["walk"]["events"] == ["footstep"] * 4
    (body,) = (m for m in theirs["clips"]["walk"]["frames"][0] if m["name"] == "f000/body")
    x, y, width, height = body["region"]
    page = read_png(tmp_path / f"spine-{version}/skeleton.png", "RGBA")
    assert (page[y : y + height, x : x + width] == emitted.images["skins/green/f000/body"]).all()


def test_baking_keeps_any_kind_of_spring_and_names_one_that_ik_overrules(emitted):
    spring = {"type": "physics", "x": 1, "y": 1, "rotate": 1, "scaleX": 1, "shearX": 0.5}
    springs = [spring | {"name": "nod", "bone": "f000/head"}]
    document = emitted.document | {"animations": {"a": emitted.document["animations"]["lie_down"]}}
    document["constraints"] = [*document["constraints"], *springs]
    _, frames = as_played(Skeleton(document), "a", loop=False)

    def gap(skeleton):
        pairs = (zip(skeleton.pose("a", t).draws(), draws, strict=True) for t, draws in frames)
        return max(np.abs(a.vertices - b.vertices).max() for pair in pairs for a, b in pair)

    assert gap(Skeleton(bake_physics(document, ())[0])) < 0.5 < 2 < gap(Skeleton(document))
    document["constraints"].append(spring | {"name": "knee", "bone": "f000/hind_near_upper"})
    assert bake_physics(document | {"animations": {}}, ())[1] == ["knee"]


@pytest.mark.parametrize(
    ("target", "version", "stated", "premultiplied"),
    [
        ("unity", "4.3", None, False),
        ("unity", "4.2", None, True),
        ("unity", "4.2", False, False),
        ("godot", "4.1", True, False),
    ],
)
def test_plug_ins_get_their_names_version_and_alpha(
    emitted, tmp_path, target, version, stated, premultiplied
):
    assert write(tmp_path, emitted, target, spine_version=version, premultiplied=stated) == []
    skeleton, atlas = {
        "unity": ("skeleton.json", "skeleton.atlas.txt"),
        "godot": ("skeleton.spine-json", "skeleton.atlas"),
    }[target]
    folder = tmp_path / target
    assert {f.name for f in folder.iterdir()} == {skeleton, atlas, "skeleton.png", "clips.json"}
    header = json.loads((folder / skeleton).read_bytes())["skeleton"]
    assert header["spine"].startswith(f"{version}.") and header["hash"]
    (page,) = read_atlas(folder / atlas).pages
    pixels = read_png(folder / page.name, "RGBA")
    assert page.pma == (pixels[..., :3] <= pixels[..., 3:]).all() == premultiplied


def test_keys_that_a_version_lacks_are_dropped_and_named(emitted):
    bones = {"flip": {"inherit": [{"time": 0, "inherit": "noScale"}]}}
    document = emitted.document | {"animations": {"a": {"bones": bones, "drawOrderFolder": []}}}
    assert as_version(document, "4.1")["animations"] == {"a": {"bones": {"flip": {}}}}
    assert [names for _, names in left_out(document, "4.1")] == [["a"], ["a"]]
    assert as_version(document, "4.2")["animations"] == {"a": {"bones": bones}}
