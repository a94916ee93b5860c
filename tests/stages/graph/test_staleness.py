"""Exactly which steps run after each kind of change."""

import os
import shutil
from pathlib import Path

import pytest

from tests.kennel import kennel_settings, moved_nose, write_mask, write_score

ROOT = Path(__file__).parents[3]
CHAIN = ("mask", "mesh", "handles", "weights", "heat", "puppet", "measure")
ACROSS_FRAMES = {"limbs:dog", "proof:tests", "proof:page"}


def chain(frame, first):
    return {f"{stage}:dog:{frame}" for stage in CHAIN[CHAIN.index(first) :]}


def stages(steps):
    return {step.partition(":")[0] for step in steps}


def test_nothing_runs_after_a_move_or_a_touch_and_no_numerics_are_imported(built):
    assert built.doit().built == set()
    for path in built.root.rglob("*"):
        os.utime(path)
    built.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    result = built.doit()
    assert result.built == set()
    imported = {line.rpartition("|")[2].strip() for line in result.output.splitlines()}
    assert "pydantic" in imported
    assert not imported & {"numba", "cv2", "torch", "numpy", "av", "PIL", "distributed"}


def test_a_mask_edited_with_the_same_size_and_mtime_redoes_only_its_frame(built):
    built.doit()
    before = (built.root / "archive/masks/2.png").stat()
    path = write_mask(built, 2, shift=1)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert "input archive/masks/2.png changed" in built.doit("why", "heat:dog:f002").output
    assert built.doit("proof").built == chain("f002", "mask") | ACROSS_FRAMES
    assert {"spine:dog", "validate:dog"} <= (rest := built.doit().built)
    assert not stages(rest) & set(CHAIN)


def test_an_override_redoes_only_its_frame_from_the_handles_on(built):
    built.configure(kennel_settings(overrides=moved_nose(2)))
    why = built.doit("why", "weights").output
    assert "handles:dog:f002 is stale" in why and "setting override.joints.nose changed" in why
    assert built.doit("proof").built == chain("f002", "handles") | ACROSS_FRAMES


def test_a_rerun_that_gives_the_same_bytes_spares_what_follows(built):
    write_mask(built, 0, compress_level=9)
    assert built.doit().built == {"mask:dog:f000"}


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: os.truncate(path, 100)])
def test_a_damaged_output_is_rebuilt_alone(built, built_kennel, damage):
    damage(built.root / "build/dog/f001/mesh.npz")
    assert "output build/dog/f001/mesh.npz" in built.doit("why").output
    assert built.doit().built == {"mesh:dog:f001"}
    assert built.outputs() == built_kennel.outputs()


def test_a_setting_redoes_only_the_stages_that_it_reaches(built):
    built.configure(kennel_settings(export={"max_influences": 3}))
    ran = built.doit("proof", "validate").built
    frames = [chain(frame, "puppet") for frame in ("f000", "f001", "f002")]
    assert ran == {"spine:dog", "validate:dog", "proof:tests", "proof:page"}.union(*frames)


def test_the_score_does_not_reach_the_rigs(built):
    write_score(built, start=0.25)
    ran = stages(built.doit().built)
    assert {"perform", "cue", "render", "film"} <= ran
    assert not ran & {*CHAIN, "spine", "validate", "clips"}


def test_a_stage_s_code_redoes_only_that_stage(built, tmp_path):
    shutil.copytree(ROOT / "stages", tmp_path / "code/foundrig")
    built.environment["PYTHONPATH"] = str(tmp_path / "code")
    assert built.doit().built == set()
    with (tmp_path / "code/foundrig/mesh/triangulate.py").open("a") as code:
        code.write("# changed\n")
    assert "code changed: foundrig/mesh/triangulate.py" in built.doit("why", "mesh").output
    assert built.doit("heat").built == {"mesh:dog:f000", "mesh:dog:f001", "mesh:dog:f002"}
