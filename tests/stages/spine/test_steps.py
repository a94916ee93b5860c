"""The export's steps, run by doit on a small project."""

import json
import re

import numpy as np
import pytest
import yaml
from PIL import Image

from rigc.runtime import load_skeleton
from tests.conftest import ROOT
from tests.kennel import copy_project, kennel_settings, make_kennel
from tests.oracle.spine_core import largest_gaps

SHAKE = {
    "spec": "rigc-motion/1",
    "archetype": "dog",
    "easings": {"soft": [0.3, 0, 0.7, 1]},
    "animations": {
        "mine": {
            "duration": 0.5,
            "tracks": [
                {
                    "bone": "f000/head",
                    "property": "rotate",
                    "keys": [{"t": 0, "v": [0], "ease": "soft"}, {"t": 0.5, "v": [30]}],
                }
            ],
            "events": [{"t": 0.2, "name": "bark"}],
        }
    },
}
CLIPS = {
    "shake": {"motion": "archive/shake.json"},
    "héllo wag": {"view": 2, "loop": True, "keys": [{"at": 0.3, "tail": 40}]},
    "look": {"keys": [{"at": 0.2, "neck": 10}]},
}


def settings(**changes):
    dog = {"export": {"view": 0, "max_views": 2}, "clips": CLIPS, "outputs": {"size": 64}}
    return {"subjects": kennel_settings(**dog | changes)["subjects"]}


def read(project, path):
    return json.loads((project.root / "build/dog" / path).read_bytes())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = make_kennel(tmp_path_factory.mktemp("kennel"))
    project.configure(settings())
    (project.root / "archive/shake.json").write_text(json.dumps(SHAKE), encoding="utf-8-sig")
    project.doit("clips", "views", "preview:dog")
    return project


@pytest.fixture
def project(built, tmp_path):
    return copy_project(built, tmp_path / "copy")


def test_every_animation_has_a_gif_and_every_mesh_a_loose_image(built):
    skeleton, folder = read(built, "spine/skeleton.json"), built.root / "build/dog"
    names = {"idle", "walk", "trot", "lie_down", "get_up", "views", *CLIPS}
    assert (
        {gif.stem for gif in (folder / "clips").iterdir()} == set(skeleton["animations"]) == names
    )
    for name, mesh in skeleton["skins"][0]["attachments"]["body"].items():
        with Image.open(folder / "spine" / skeleton["skeleton"]["images"] / f"{name}.png") as image:
            assert image.size == (mesh["width"], mesh["height"])
        assert len(mesh["edges"]) == 2 * mesh["hull"]
    assert read(built, "validate.json")["failures"] == []
    assert "spine-player" in (folder / "preview.html").read_text(encoding="utf-8")


def test_users_clips_play_on_their_views(built):
    skeleton = load_skeleton(built.root / "build/dog/spine")
    assert skeleton.events("shake") == [(pytest.approx(0.2), "bark")]
    assert skeleton.durations["look"] == pytest.approx(0.2)
    assert {d.attachment[:4] for d in skeleton.pose("héllo wag", 0).draws()} == {"f002"}
    start, end = (
        skeleton.pose("shake", time).bone("f000/head")[:, 0] @ (1, 1j) for time in (0, 0.5)
    )
    assert np.degrees(np.angle(end / start)) == pytest.approx(30, abs=0.01)


def test_views_past_the_limit_are_written_in_sets(built, spine_packages):
    assert list(read(built, "spine/clips.json")["views"]) == ["f000", "f002"]
    sets = [f"views/{first}" for first in ("f000", "f002")]
    views = [list(read(built, f"{each}/clips.json")["views"]) for each in sets]
    assert views == [["f000", "f001"], ["f002"]]
    assert max(largest_gaps([built.root / "build/dog" / each for each in ("spine", *sets)])) < 0.01


def test_a_changed_clip_or_output_redoes_no_puppet(project):
    project.configure(settings(outputs={"size": 48}))
    assert project.doit("clips").built == {"clips:dog"}
    project.configure(settings(clips={}))
    assert project.doit("spine").built == {"spine:dog"}


@pytest.mark.parametrize(
    ("typed", "mistyped", "message"),
    [("f000/head", "f000/haed", "f000/head"), ("0.5", "500", "Times are in seconds")],
)
def test_a_mistake_in_a_motion_spec_is_named_and_nothing_is_lost(project, typed, mistyped, message):
    before = read(project, "spine/skeleton.json")
    broken = json.dumps(SHAKE).replace(typed, mistyped)
    (project.root / "archive/shake.json").write_text(broken, encoding="utf-8")
    output = project.doit("spine", check=False).output
    assert "shake.json" in output and message in output and "Traceback" not in output
    assert read(project, "spine/skeleton.json") == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"export": {"view": 7}}, "f007 is not among the frames"),
        ({"clips": {"Walk": CLIPS["look"]}}, "the same animation file"),
    ],
)
def test_mistakes_in_the_settings_are_named_with_their_line(project, changes, message):
    project.configure(settings(**changes))
    result = project.doit("spine", check=False)
    assert result.code and message in result.output and "pipeline.yaml, line" in result.output


def test_refused_frames_are_left_out_until_none_is_left(project):
    def spoil(frame):
        path = project.root / f"archive/masks/{frame}.png"
        with Image.open(path) as mask:
            Image.new("L", mask.size).save(path)

    spoil(2)
    assert "f002 is named as a view" in project.doit("spine", check=False).output
    project.configure(settings(export={}, clips={}))
    project.doit("spine")
    assert list(read(project, "spine/clips.json")["views"]) == ["f000", "f001"]
    spoil(0), spoil(1)
    result = project.doit("spine", check=False)
    assert result.code and "dog has no rigged frame" in result.output


def test_the_manuals_examples_build(project):
    page = (ROOT / "docs/clips.md").read_text(encoding="utf-8")
    examples = [yaml.safe_load(text) for text in re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)]
    keyed, outputs = (example["subjects"]["dog"] for example in examples)
    (spec,) = re.findall(r"```json\n(.*?)```", page, re.DOTALL)
    (project.root / "archive/shake.json").write_text(spec, encoding="utf-8")
    small = outputs["outputs"] | {"size": 32, "fps": 4, "png": True, "prores": True}
    project.configure(settings(clips=keyed["clips"] | {"shake": CLIPS["shake"]}, outputs=small))
    project.doit("clips")
    for clip in ("bow", "wag", "shake"):
        files = ("{}.gif", "{}.webm", "{}.mov", "sheets/{}/sheet.json", "frames/{}/0000.png")
        assert all((project.root / "build/dog/clips" / f.format(clip)).is_file() for f in files)
