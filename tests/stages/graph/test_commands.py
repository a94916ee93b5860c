"""Targets, unknown names, list, clean, refusals and the lock, as a user meets them."""

import json
import os
import shutil
import sys

import pytest
from PIL import Image

from tests.kennel import kennel_settings
from tests.stages.graph.mishaps import run_out_of_space


def test_a_target_builds_just_what_it_needs(unbuilt):
    first = unbuilt.doit("./build/dog/f001/mesh.npz")
    assert first.built == {"probe:dog", "mask:dog:f001", "mesh:dog:f001"}
    assert "3 built, 0 fresh, 0 refused.\nResults:\n  build/dog/f001/mesh.npz" in first.output
    rest = {"decode:dog", "handles:dog:f001", "weights:dog:f001", "heat:dog:f001"}
    assert unbuilt.doit("frame:dog:f001").built == rest
    assert unbuilt.doit("mask:*:f000").built == {"mask:dog:f000"}
    assert unbuilt.doit("mask").built == {"mask:dog:f002"}


@pytest.mark.parametrize(
    ("word", "listed"),
    [
        ("wieghts", 'Did you mean "weights"?'),
        ("weights:cat", "Known: weights:dog."),
        ("frame:dog:f099", "frame:dog:f000, frame:dog:f001, frame:dog:f002."),
        ("build/dog/f000/mesh.np", "build/dog/f000/mesh.npz"),
        ("build/dog/clips/wlak.gif", "build/dog/clips/walk.gif"),
        ("k=v.png", "Known: "),
    ],
)
def test_an_unknown_name_is_an_error_that_lists_what_exists(built, word, listed):
    result = built.doit(word, check=False)
    assert result.code and not result.built
    assert listed in result.output and "Traceback" not in result.output


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"frames": [0, 3]}, "subjects.dog.frames: frame 3 is past the end"),
        ({"overrides": {"f009": {}}}, "subjects.dog.overrides.f009: frame 9 is past the end"),
        ({"source": "archive/frame"}, "line 3: subjects.dog.source: archive/frame does not exist"),
        ({"source": "build/frames"}, "Move the source"),
    ],
)
def test_a_mistake_in_the_settings_loses_nothing(built, built_kennel, change, message):
    built.configure(kennel_settings(**change))
    result = built.doit(check=False)
    assert result.code and message in result.output and "Traceback" not in result.output
    assert built.outputs() == built_kennel.outputs()


def test_list_describes_every_stage_and_names_every_step(built, built_kennel):
    assert all(len(line.split()) > 2 for line in built.doit("list").output.splitlines())
    assert built_kennel.steps <= set(built.doit("list", "--all", "--quiet").output.split())


def test_clean_and_removed_frames_take_only_what_the_build_wrote(built):
    mine = ["build/dog/f002/notes.txt", "build/dog/spine/mine.png", "proof/heat_dog_f777.png"]
    for name in mine:
        (built.root / name).write_text("mine")
    assert built.doit().built == set()

    built.configure(kennel_settings(frames=[0, 1]))
    built.doit("decode")
    assert [name for name in built.outputs() if "f002" in name and "spine" not in name] == mine[:1]

    before = built.outputs()
    built.doit("clean", "--dry-run")
    built.doit("clean", "heat:dog:f001")
    assert before.keys() - built.outputs().keys() == {"proof/heat_dog_f001.png"}

    (built.root / "pipeline.yaml").write_text("broken: [")
    built.doit("clean")
    assert built.outputs() == dict.fromkeys(mine, b"mine")


def test_clean_does_not_follow_a_link_out_of_the_build(built):
    (built.root / "build/dog/f000").rename(built.root / "archive/kept")
    (built.root / "build/dog/f000").symlink_to(built.root / "archive/kept")
    built.doit("clean")
    assert (built.root / "archive/kept/mask.png").exists()


def test_a_refusal_is_listed_and_fails_only_a_strict_build(built):
    with Image.open(built.root / "archive/masks/2.png") as mask:
        Image.new("L", mask.size).save(built.root / "archive/masks/2.png")
    for _ in range(2):
        output = built.doit("heat").output
        assert "Refused: dog f002: " in output and ", 1 refused." in output
    refusal = json.loads((built.root / "build/dog/f002/handles.json").read_bytes())["refusal"]
    assert refusal["stage"] == "mask" and refusal["reason"] in output

    built.configure(kennel_settings() | {"strict": True})
    strict = built.doit("heat", check=False)
    assert strict.code and "strict: true" in strict.output


def test_a_second_doit_is_told_who_holds_the_lock(unbuilt):
    with unbuilt.start() as first:
        first.stdout.readline()
        second = unbuilt.doit("mask", check=False)
        first.terminate()
    assert second.code and f"process {first.pid} " in second.output
    unbuilt.doit("mask")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_instead_of_lines(unbuilt):
    screen, terminal = os.openpty()
    unbuilt.environment["TERM"] = "xterm"
    with unbuilt.start("mask", stdout=terminal):
        shown = b""
        while b"Results" not in shown:
            shown += os.read(screen, 4096)
    assert b"3/3" in shown and b"built mask" not in shown


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_write_that_fails_inside_a_library_gets_a_plain_message(built):
    shutil.rmtree(built.root / "build/film/scenery")
    result = run_out_of_space(built, 60_000)
    assert result.code == 1 and "free space" in result.output and "Traceback" not in result.output
    assert built.doit().built == {"scenery"}
