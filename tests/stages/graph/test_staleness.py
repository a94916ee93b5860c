"""Exactly which steps run after each kind of change."""

import importlib.metadata
import importlib.util
import json
import os
import shutil
from pathlib import Path

import pytest
from foundrig.graph.code import imported_packages
from foundrig.graph.libraries import DISTRIBUTIONS, INERT, library_versions
from foundrig.track.settings import REVISIONS

from tests.fork_server import real_actions
from tests.stages.graph.toys import REAL_SCORE, Toy, subject, toy_settings

AFTER_DOG = {"spine:dog", "clips:dog", "film", "proof:page"}


def stages(steps):
    return {step.partition(":")[0] for step in steps}


def frames(steps, stage):
    return {step.rpartition(":")[2] for step in steps if step.startswith(f"{stage}:")}


def test_a_mask_edited_with_the_same_size_and_mtime_redoes_only_its_frame(built):
    built.doit()
    before = (built.root / "archive/dog_masks/2.png").stat()
    path = built.write("archive/dog_masks/2.png", "mask x")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert "input archive/dog_masks/2.png changed" in built.doit("why", "heat:dog:f002").output
    assert built.doit().built == {"mask:dog:f002", "mesh:dog:f002", "heat:dog:f002"} | AFTER_DOG


def test_a_rerun_that_gives_the_same_bytes_spares_what_follows(built):
    built.write("archive/dog_masks/0.png", "mask 0  ")
    assert built.doit().built == {"mask:dog:f000"}


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: os.truncate(path, 100)])
def test_a_damaged_output_is_rebuilt_alone(built, original, damage):
    damage(built.root / "build/dog/f001/mesh.npz")
    assert "output build/dog/f001/mesh.npz" in built.doit("why").output
    assert built.doit().built == {"mesh:dog:f001"}
    assert built.outputs().items() >= original.outputs().items()


def test_a_change_of_code_or_of_a_library_s_version_is_named(built, tmp_path):
    shutil.copytree(built.package, tmp_path / "code")
    built.environment["PYTHONPATH"] = str(tmp_path / "code")
    with (tmp_path / "code/foundrig/graph/progress.py").open("a") as code:
        code.write("# no action imports this\n")
    with (tmp_path / "code/foundrig/steps/standin.py").open("a") as code:
        code.write("# changed\n")
    (tmp_path / "code/jinja2-99.dist-info").mkdir()
    (tmp_path / "code/jinja2-99.dist-info/METADATA").write_text("Name: Jinja2\nVersion: 99\n")
    why = built.doit("why", "mask:cat").output
    assert "code changed: foundrig/steps/standin.py\n" in why
    assert f"jinja2 changed from {importlib.metadata.version('jinja2')} to 99" in why


def test_every_library_that_an_action_imports_has_its_version_in_the_receipt():
    assert {"av", "numpy", "pillow"} <= library_versions("decode.action:write_pictures").keys()
    for action in real_actions():
        for package in filter(importlib.util.find_spec, imported_packages(action) - INERT):
            assert library_versions(action).keys() & {*DISTRIBUTIONS.get(package, [package])}


def test_a_fact_redoes_its_step(built):
    built.environment["REVISION"] = "2"
    assert "model changed from 1 to 2" in built.doit("why", "model").output
    assert built.doit().built == {"model"}


def test_a_provisional_step_is_tried_again_and_redoes_the_rest_only_once_it_succeeds(
    unbuilt, original
):
    unbuilt.environment["OFFLINE"] = "1"
    assert unbuilt.doit().built == original.steps
    again = unbuilt.doit()
    assert not again.built and again.output.count("there is no model") == 1
    del unbuilt.environment["OFFLINE"]
    assert {"model", "mesh:dog:f001"} <= unbuilt.doit().built
    assert unbuilt.outputs() == original.outputs()


@pytest.fixture(scope="module")
def wired_original(tmp_path_factory, package):
    """The real stages' steps, with stand-ins for their actions."""
    project = Toy(tmp_path_factory.mktemp("wired"), package).fill()
    project.define("", real_steps=True)
    project.write("archive/score.yaml", REAL_SCORE)
    project.doit()
    return project


@pytest.fixture
def wired(wired_original, tmp_path):
    return wired_original.copy(tmp_path / "moved here")


def test_nothing_runs_after_a_move_or_a_touch_and_no_numerics_are_imported(wired):
    for path in wired.root.rglob("*"):
        os.utime(path)
    wired.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    result = wired.doit()
    assert result.built == set()
    imported = {line.rpartition("|")[2].strip() for line in result.output.splitlines()}
    assert "pydantic" in imported
    assert not imported & {"numba", "cv2", "torch", "numpy", "av", "PIL", "distributed"}


def test_an_override_redoes_its_frame_s_rig_and_no_mask(wired):
    wired.configure(toy_settings(overrides={2: {"joints": {"nose": [20, 30]}}}))
    assert "setting override.joints.nose changed" in wired.doit("why", "weights").output
    ran = wired.doit().built
    assert "f002" in frames(ran, "weights") and "film" in ran
    assert not stages(ran) & {"decode", "mask"} and not any(":cat" in step for step in ran)


def test_a_setting_redoes_only_the_stages_that_it_reaches(wired):
    wired.configure(toy_settings(export={"max_influences": 3}))
    ran = stages(wired.doit().built)
    assert {"puppet", "spine"} <= ran and not ran & {"mask", "handles", "mesh", "weights", "heat"}


def test_the_score_does_not_reach_the_rigs(wired):
    wired.write("archive/score.yaml", REAL_SCORE.replace("at: 0", "at: 0.25"))
    ran = stages(wired.doit().built)
    assert {"perform", "cue", "render", "film"} <= ran
    assert not ran & {"mask", "handles", "weights", "puppet", "spine", "validate", "clips"}


def test_sam_s_revision_is_in_its_receipt(unbuilt):
    sam = {"prompts": [{"frame": 0, "box": [1, 1, 50, 50]}]}
    unbuilt.configure({"subjects": {"dog": subject("dog", mask={"sam": sam})}})
    unbuilt.doit("track")
    receipt = json.loads(unbuilt.read("build/.foundrig/receipts.jsonl").split("\n")[-1])
    assert [*receipt["facts"].values()] == [REVISIONS["facebook/sam2.1-hiera-tiny"]]
