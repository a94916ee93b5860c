"""Prompts through the real build, and the real model on a few frames."""

import importlib.util
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from foundrig.mask.prompts import SamSettings
from foundrig.plumbing.errors import InputError
from foundrig.plumbing.files import read_png
from foundrig.plumbing.step import Job
from foundrig.track.action import write_track
from foundrig.track.settings import TrackSettings

from tests.media import animal, iou, paint, save
from tests.projects import Project
from tests.synthetic import DOG

ARCHIVE = Path(__file__).parents[3] / "archive"


def still(folder, sam):
    save(folder / "dog.png", paint(animal()))
    return Project(folder, {"subjects": {"dog": {"source": "dog.png", "mask": {"sam": sam}}}})


def test_without_a_prompt_the_message_points_to_a_ruled_picture(tmp_path):
    result = still(tmp_path, {}).doit("mask", check=False)
    assert result.code != 0
    assert "build/dog/grid.png shows a frame with its pixel coordinates" in result.output
    grid = read_png(tmp_path / "build/dog/grid.png")
    # 7.5 times the frame's size, inside a border of 48 px that holds the numbers.
    assert grid.shape == (996, 1296, 3)
    assert np.array_equal(grid[48 + 412, 48 + 337], paint(animal())[55, 45])
    assert grid[20:40, 48 + 740 : 48 + 760].min() < 50


@pytest.mark.parametrize(
    ("prompt", "message"),
    [
        ({"frame": 1, "box": [0, 0, 9, 9]}, "frame 1 is past the end"),
        ({"box": [0, 0, 100, 150]}, "[100, 150] is outside the picture, which is 160x120"),
        ({"include": [[-4, 9]]}, "[-4, 9] is outside the picture"),
        ({"box": [50, 50, 40, 40]}, "not a width and height"),
        ({"exclude": [[4, 9]]}, "only exclude"),
        ({"frame": 0}, "this prompt is empty"),
    ],
)
def test_a_bad_prompt_is_named_with_its_line(tmp_path, prompt, message):
    result = still(tmp_path, {"prompts": [prompt]}).doit("mask", check=False)
    assert result.code != 0
    assert "pipeline.yaml, line" in result.output
    assert message in result.output


def test_without_the_extra_the_message_gives_the_command(tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    sam = SamSettings(prompts=[{"include": [1, 1]}])
    settings = TrackSettings(subject="dog", sam=sam, frames=[0], width=9, height=9)
    with pytest.raises(InputError, match=r'-m pip install "torch.*" "transformers.*"'):
        write_track(Job(settings, {}, {}, tmp_path))


def test_a_missing_device_or_a_wrong_model_is_named(sam, tmp_path):
    from foundrig.track.loading import load_network

    with pytest.raises(InputError, match=r"cuda:99, but torch finds only .*cpu"):
        load_network(SamSettings(device="cuda:99"))
    (tmp_path / "config.json").write_text('{"model_type": "bert"}', encoding="utf-8")
    with pytest.raises(InputError, match="not a SAM 2 video model"):
        load_network(SamSettings(model=str(tmp_path)))


def test_the_default_model_is_asked_for_by_its_commit(sam, monkeypatch):
    from foundrig.track import loading

    def refuse(name, revision, **_):
        raise OSError(f"asked for {revision}")

    monkeypatch.setattr(loading.Sam2VideoModel, "from_pretrained", refuse)
    with pytest.raises(InputError, match=r"asked for [0-9a-f]{40}"):
        loading.load_network(SamSettings())


def test_real_sam_follows_the_dog_both_ways_and_takes_a_correction(sam, tmp_path):
    prompts = [{"frame": 21, "box": [int(edge) for edge in DOG.box(21)]}]
    dog = {"source": "archive/dog.mp4", "frames": "20-23", "mask": {"sam": {"prompts": prompts}}}
    project = Project(tmp_path, {"subjects": {"dog": dog}})
    shutil.copy(ARCHIVE / "dog.mp4", tmp_path / "archive")

    def masks():
        return [read_png(tmp_path / f"build/dog/f0{f}/mask.png", "L") > 0 for f in range(20, 24)]

    project.doit("mask")
    for frame, mask in enumerate(masks(), 20):
        assert iou(mask, DOG.mask(frame)) > 0.92
    assert json.loads((tmp_path / "build/dog/track.json").read_bytes())["flags"] == []

    x, y = (round(place) for place in DOG.joints(23)["nose"])
    prompts.append({"frame": 23, "exclude": [[x - 20, y]]})
    assert masks()[-1][y, x - 20]
    project.configure({"subjects": {"dog": dog}})
    assert project.doit("mask").built == {"track:dog", "mask:dog:f023"}
    tracked = masks()
    assert not tracked[-1][y, x - 20]
    assert iou(tracked[-1], DOG.mask(23)) > 0.8

    shutil.copy(tmp_path / "build/dog/polygons.json", tmp_path / "archive")
    project.configure({"subjects": {"dog": dog | {"mask": {"polygons": "archive/polygons.json"}}}})
    project.doit("mask")
    assert np.array_equal(masks(), tracked)
