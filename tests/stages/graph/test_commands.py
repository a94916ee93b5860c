"""Targets, unknown names, list, info, forget, refusals and the lock, as a user meets them."""

import os
import re
import shutil
import sys
import time

import pytest
from foundrig.graph.listing import DESCRIPTIONS

from tests.stages.graph.toys import REAL_SCORE, subject, toy_settings


def test_a_target_builds_just_what_it_needs(unbuilt):
    first = unbuilt.doit("./build/dog/f001/mask.png")
    assert first.built == {"probe:dog", "probe:cat", "mask:dog:f001"}
    assert "3 built, 0 fresh, 0 refused.\nResults:\n  build/dog/f001/mask.png" in first.output
    rest = {"model", "decode:dog", "mesh:dog:f001", "heat:dog:f001"}
    assert unbuilt.doit("frame:dog:f001").built == rest
    assert unbuilt.doit("mask:*:f000").built == {"mask:dog:f000", "mask:cat:f000"}
    assert unbuilt.doit("mask").built == {"mask:dog:f002"}


@pytest.mark.parametrize(
    ("word", "listed"),
    [
        ("spnie", 'Did you mean "spine"?'),
        ("spine:cow", "spine:dog"),
        ("frame:dog:f099", "frame:dog:f000, frame:dog:f001, frame:dog:f002."),
        ("build/dog/f000/mesh.np", "build/dog/f000/mesh.npz"),
        ("build/dog/spine/skeletn.json", "build/dog/spine/skeleton.json"),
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
        ({"source": "archive/do"}, "line 3: subjects.dog.source: archive/do does not exist"),
    ],
)
def test_a_mistake_in_the_settings_changes_nothing(built, change, message):
    built.configure(toy_settings(fps=5, **change))
    assert message in built.refused()


def test_list_describes_every_stage_and_names_every_step(unbuilt):
    unbuilt.define("", real_steps=True)
    unbuilt.write("archive/score.yaml", REAL_SCORE)
    result = unbuilt.doit("list", "--all")
    names = {line.split()[0] for line in result.output.splitlines()}
    assert {"mask:dog:f002", "spine:cat", "film"} <= names
    assert {name.partition(":")[0] for name in names} - {"all", "frame", "why"} <= {*DESCRIPTIONS}
    assert not unbuilt.outputs()


def test_info_and_list_show_what_is_stale(built):
    assert "status     : up-to-date" in built.doit("info", "spine:dog").output
    built.write("archive/dog_masks/1.png", "another")
    info = built.doit("info", "spine:dog", check=False)
    assert info.code == 1 and "input archive/dog_masks/1.png changed" in info.output
    assert " - build/dog/f002/mesh.npz" in info.output and " - build/dog/spine" in info.output
    listed = built.doit("list", "--all", "--status").output
    assert "R mask:dog:f001" in listed and "U mask:dog:f002" in listed


def test_a_forgotten_step_runs_again_and_its_files_are_still_the_build_s(built, original):
    assert "forgetting mask:dog:f001" in built.doit("forget", "mask:dog:f001").output
    assert built.doit().built == {"mask:dog:f001"}
    built.doit("forget")
    built.write("archive/dog_masks/1.png", "another")
    assert built.doit().built == original.steps
    assert not built.kept()


@pytest.mark.parametrize("options", [("-P", "process", "-n", "2"), ("-n", "0")])
def test_any_runner_gives_the_same_build_and_the_same_count(unbuilt, original, options):
    assert f"{len(original.steps)} built, 0 fresh, 0 refused.\n" in unbuilt.doit(*options).output
    assert unbuilt.outputs() == original.outputs()


def test_a_negative_number_of_workers_is_refused(unbuilt):
    assert "-n (num_process) is -1" in unbuilt.refused("-n", "-1")


def test_a_refusal_is_listed_and_fails_only_a_strict_build(built):
    built.write("archive/dog_masks/2.png", "refuse")
    for _ in range(2):
        output = built.doit().output
        assert "Refused: dog f002: it is empty" in output and ", 1 refused." in output
        assert sorted(output.splitlines()[-2:]) == ["cat: good", "dog: good"]
    built.configure(toy_settings() | {"strict": True})
    strict = built.doit("heat", check=False)
    assert strict.code and "strict: true" in strict.output


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda toy: shutil.rmtree(toy.root / "archive/dog"), "archive/dog does not exist"),
        (lambda toy: toy.write("archive/dog/0.png", "corrupt"), "archive/dog/0.png is corrupt"),
        (lambda toy: shutil.rmtree(toy.root / "archive/dog_masks"), "dog_masks does not exist"),
    ],
)
def test_one_subject_s_mistake_blocks_only_what_needs_it(built, damage, message):
    damage(built)
    built.write("archive/cat_masks/0.png", "another")
    before = built.outputs()
    assert message in built.refused("mask")
    listed = built.doit("list", "--all").output
    assert "spine:cat" in listed and message in listed
    assert built.doit("mesh:cat").built == {"mask:cat:f000", "mesh:cat:f000"}
    going_on = built.doit("--continue", check=False)
    assert going_on.code == 1 and going_on.output.count(message) == 1
    assert going_on.built == {"heat:cat:f000", "spine:cat", "clips:cat"}
    after = built.outputs()
    assert all(after[name] == data for name, data in before.items() if "cat" not in name)


def test_a_mistake_in_the_score_blocks_only_the_film(built):
    built.write("archive/score.yaml", "cow")
    assert "casts nobody" in built.refused()
    assert "casts nobody" in built.refused("film")
    assert "Warning: archive/score.yaml casts nobody" in built.doit("spine").output
    assert "build/film.mp4" in built.outputs()


def test_a_subject_may_be_named_kept(unbuilt):
    unbuilt.configure({"subjects": {"kept": subject("cat")}})
    unbuilt.write("build/kept/f000/mask.png", "mine")
    unbuilt.doit()
    unbuilt.doit("clean")
    assert unbuilt.outputs() == {"build/kept/build/kept/f000/mask.png": b"mine"}


def test_a_second_doit_is_told_who_holds_the_lock(unbuilt):
    unbuilt.write("wait", "mask 1")
    with unbuilt.start() as first:
        while not (unbuilt.root / "waiting").exists() and first.poll() is None:
            time.sleep(0.02)
        second = unbuilt.doit("mask", check=False)
        first.terminate()
    assert second.code and re.search(r"locked by 'doit', process \d+ ", second.output)
    (unbuilt.root / "wait").unlink()
    unbuilt.doit("mask")


def test_a_worker_s_pipe_is_not_its_standard_input(built):
    built.server = None
    built.write("archive/dog_masks/0.png", "stdin")
    assert "descriptor 0 is null: True" in built.doit("mask").output


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_instead_of_lines(unbuilt):
    screen, terminal = os.openpty()
    unbuilt.environment["TERM"] = "xterm"
    with unbuilt.start("mask", stdout=terminal):
        shown = b""
        while b"Results" not in shown:
            shown += os.read(screen, 4096)
    assert b"6/6" in shown and b"built mask" not in shown


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_full_disk_gets_a_plain_message_and_can_be_cleaned(built):
    (built.root / "build/film.mp4").unlink()
    result = built.out_of_space(20_000)
    assert result.code == 1 and "free space" in result.output and "Traceback" not in result.output
    for words in (["heat"], []):
        cleaned = built.out_of_space(0, "clean", *words)
        assert cleaned.code == 0, cleaned.output
    assert not built.outputs()
