"""The export's steps, run by doit on a small project."""

import json
import re

import numpy as np
import pytest
import yaml
from foundrig.settings.plans import read_plan
from PIL import Image

from rigc.raster import Textures, draw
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
    "look": {"keys": [{"at": 0.2, "neck": 10, "reach": 1, "tint": "#ff0000", "event": "bark"}]},
}
PROPS = {"hat": {"image": "archive/hat.png", "bone": "head", "at": [150, 30], "scale": 2}}
SKINS = {"grey": {"saturation": 0}, "green": {"layers": {"body": "archive/green.png"}}}


def settings(**changes):
    dog = {"export": {"view": 0, "max_views": 2}, "clips": CLIPS, "props": PROPS}
    dog |= {"outputs": {"size": 32, "fps": 2}, "skins": SKINS}
    return {"subjects": kennel_settings(**dog | changes)["subjects"]}


def read(project, path):
    return json.loads((project.root / "build/dog" / path).read_bytes())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = make_kennel(tmp_path_factory.mktemp("kennel"))
    project.configure(settings())
    (project.root / "archive/shake.json").write_text(json.dumps(SHAKE), encoding="utf-8-sig")
    Image.new("RGB", (10, 4), "blue").save(project.root / "archive/hat.png")
    (project.root / "archive/green.png").touch()
    project.doit("layers:dog:f000")
    with Image.open(project.root / "build/dog/f000/layers/body.png") as body:
        Image.new("RGB", body.size, (0, 255, 0)).save(project.root / "archive/green.png")
    project.first_output = project.doit("clips", "views", "preview:dog").output
    return project


@pytest.fixture
def project(built, tmp_path):
    return copy_project(built, tmp_path / "copy")


def test_every_animation_has_a_gif_and_every_mesh_a_loose_image(built):
    skeleton, folder = read(built, "spine/skeleton.json"), built.root / "build/dog"
    names = {*read_plan("quadruped").clips, "views", *CLIPS}
    assert (
        {gif.stem for gif in (folder / "clips").iterdir()} == set(skeleton["animations"]) == names
    )
    for name, mesh in skeleton["skins"][0]["attachments"]["body"].items():
        with Image.open(folder / "spine" / skeleton["skeleton"]["images"] / f"{name}.png") as image:
            assert image.size == (mesh["width"], mesh["height"])
        assert len(mesh["edges"]) == 2 * mesh["hull"]
    assert read(built, "validate.json")["failures"] == []


def test_the_preview_plays_offline_and_names_its_clips(built, browser):
    page, requests = browser.new_page(reduced_motion="reduce"), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((built.root / "build/dog/preview.html").as_uri())
    page.wait_for_selector("[data-state=playing]")
    page.get_by_role("button", name="héllo wag").click()
    assert page.title() == "dog: héllo wag"
    page.wait_for_function(
        """() => { const c = document.querySelector("canvas");
        const pixels = c.getContext("2d").getImageData(0, 0, c.width, c.height).data;
        return pixels.filter((v, i) => i % 4 == 3 && v == 255).length > 10000; }"""
    )
    assert not [url for url in requests if url.startswith("http")]
    page.close()


def test_users_clips_play_on_their_views(built):
    skeleton = load_skeleton(built.root / "build/dog/spine")
    assert skeleton.events("shake") == [(pytest.approx(0.2), "bark")]
    assert skeleton.durations["look"] == pytest.approx(0.2)
    assert {d.attachment[:4] for d in skeleton.pose("héllo wag", 0).draws()} == {"f002"}
    start, end = (
        skeleton.pose("shake", time).bone("f000/head")[:, 0] @ (1, 1j) for time in (0, 0.5)
    )
    assert np.degrees(np.angle(end / start)) == pytest.approx(30, abs=0.01)


def test_a_clip_tints_fires_events_and_warns_of_a_channel_that_moves_nothing(built):
    skeleton = load_skeleton(built.root / "build/dog/spine")
    assert skeleton.events("look") == [(pytest.approx(0.2), "bark")]
    assert np.allclose([each.colour for each in skeleton.pose("look", 0.2).draws()], (1, 0, 0, 1))
    assert '"look" keys reach, which moves nothing' in built.first_output


def test_a_prop_is_upright_where_it_was_put_and_rides_its_bone(built):
    skeleton = load_skeleton(built.root / "build/dog/spine")
    to_frame = np.array(read(built, "spine/clips.json")["views"]["f000"]["to_frame"])
    setup, turned = (
        next(each.vertices for each in pose.draws() if each.slot == "hat")
        for pose in (skeleton.pose(), skeleton.pose("shake", 0.5))
    )
    corners = setup @ to_frame[:, :2].T + to_frame[:, 2]
    assert corners == pytest.approx(
        np.array([[140, 34], [160, 34], [160, 26], [140, 26]]), abs=0.01
    )
    assert np.degrees(np.angle((turned[1] - turned[0]) @ (1, 1j))) == pytest.approx(30, abs=0.01)


def test_skins_recolour_and_repaint(built):
    folder = built.root / "build/dog/spine"

    def colours(skin, slot):
        canvas, draws = (
            np.zeros((200, 300, 4), np.float32),
            load_skeleton(folder, skin=skin).pose().draws(),
        )
        shown = [each for each in draws if each.slot == slot]
        draw(
            canvas,
            shown,
            Textures(folder / "skeleton.atlas"),
            np.array([[1, 0, 150], [0, -1, 190.0]]),
        )
        return np.median(canvas[canvas[..., 3] > 0.99][:, :3], axis=0)

    assert np.ptp(colours(None, "body")) > 0.2 > 0.01 > np.ptp(colours("grey", "body"))
    assert colours("green", "body") == pytest.approx((0, 1, 0), abs=0.01)
    assert colours("green", "hind_near") == pytest.approx(colours(None, "hind_near"))
    assert colours("grey", "hat") == pytest.approx((0, 0, 1), abs=0.01)


def test_views_past_the_limit_are_written_in_sets(built, spine_packages):
    assert list(read(built, "spine/clips.json")["views"]) == ["f000", "f002"]
    sets = [f"views/{first}" for first in ("f000", "f002")]
    views = [list(read(built, f"{each}/clips.json")["views"]) for each in sets]
    assert views == [["f000", "f001"], ["f002"]]
    assert max(largest_gaps([built.root / "build/dog" / each for each in ("spine", *sets)])) < 0.01


def test_targets_are_exported_from_the_skeleton_as_it_is(project):
    assert "subjects.dog.export.targets" in project.doit("export").output
    project.configure(settings(export={"view": 0, "max_views": 2, "targets": ["gltf", "unity"]}))
    result = project.doit("export")
    assert result.built == {"export:dog"} and "tints of: look" in " ".join(result.output.split())
    written = {path.name for path in project.root.glob("build/dog/export/*/*")}
    assert written >= {"dog.glb", "skeleton.atlas.txt"}


def test_a_changed_clip_or_output_redoes_no_puppet(project):
    project.configure(settings(outputs={"size": 48, "fps": 1}))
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
        ({"clips": {"wlak": {"speed": 2}}}, 'Did you mean "walk"'),
        ({"clips": {"walk": {"pace": True}}}, "walk has no pace"),
        ({"clips": {"a": {"keys": [{"at": 1, "lift": {"left": 1}}]}}}, "front_near"),
        ({"clips": {"a": {"bvh": "archive/a.bvh"}}}, "Use it on a biped"),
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
    project.configure(settings(export={}, clips={}, skins={}))
    project.doit("spine")
    assert list(read(project, "spine/clips.json")["views"]) == ["f000", "f001"]
    spoil(0), spoil(1)
    result = project.doit("spine", check=False)
    assert result.code and "dog has no rigged frame" in result.output


def test_the_manuals_examples_build(project):
    page = (ROOT / "docs/clips.md").read_text(encoding="utf-8")
    examples = [yaml.safe_load(text) for text in re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)]
    tuned, keyed, outputs = (example["subjects"]["dog"] for example in examples)
    (spec,) = re.findall(r"```json\n(.*?)```", page, re.DOTALL)
    (project.root / "archive/shake.json").write_text(spec, encoding="utf-8")
    small = outputs["outputs"] | {"size": 32, "fps": 1, "png": True, "prores": True}
    clips = tuned["clips"] | keyed["clips"] | {"shake": CLIPS["shake"]}
    project.configure(settings(clips=clips, outputs=small, height=tuned["height"]))
    project.doit("clips")
    for clip in clips:
        files = ("{}.gif", "{}.webm", "{}.mov", "sheets/{}/sheet.json", "frames/{}/0000.png")
        assert all((project.root / "build/dog/clips" / f.format(clip)).is_file() for f in files)
