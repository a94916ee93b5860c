"""The build destroys nothing that it did not write."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from foundrig.plumbing.inputs import misplaced

from tests.stages.graph.toys import REAL_SCORE, subject, toy_settings

links = pytest.mark.skipif(sys.platform == "win32", reason="makes symbolic links")
MASK = "build/dog/f000/mask.png"


def test_files_in_the_first_build_s_way_are_kept_and_outlive_a_clean(unbuilt):
    mine = [
        "proof/index.html",
        "build/film.mp4",
        "build/dog/spine/skeleton.json",
        "build/dog/source.json/in a folder.txt",
        "build/cat",
    ]
    for name in mine:
        unbuilt.write(name, name)
    output = unbuilt.doit().output
    assert "Keeping proof/index.html as build/kept/proof/index.html" in output
    assert "Moved to build/kept/: 5 files" in output
    unbuilt.doit("clean")
    assert unbuilt.outputs() == {f"build/kept/{name}": name.encode() for name in mine}


def test_a_file_that_already_has_the_right_bytes_is_not_kept(unbuilt, original):
    shutil.copytree(original.root / "proof", unbuilt.root / "proof")  # as a clone has them
    assert "kept" not in unbuilt.doit().output.replace(str(unbuilt.root), "")
    assert unbuilt.outputs() == original.outputs()


def test_each_edit_of_an_output_is_kept(built):
    built.write(MASK, "first")
    assert built.doit().built == {"mask:dog:f000"}
    built.write(MASK, "second")
    assert "Keeping" not in built.doit("clean", "--dry-run").output
    built.doit("clean")
    kept = {MASK: b"first", "build/dog/f000/mask.2.png": b"second"}
    assert built.kept() == kept and len(built.outputs()) == 2


def test_a_dropped_frame_s_paths_become_the_user_s(built):
    built.configure(toy_settings(frames=[0, 1]))
    built.doit("mask")
    assert [name for name in built.outputs() if "f002" in name] == ["build/dog/spine/f002.png"]
    built.write("build/dog/f002/frame.png", "mine")
    built.write("build/dog/spine/f002.png", "painted")
    built.doit("mask")
    assert built.read("build/dog/f002/frame.png") == "mine"

    built.configure(toy_settings())
    assert "decode:dog" in built.doit("decode").built
    built.configure(toy_settings(frames=[0, 1]))
    built.doit()
    assert built.kept() == {
        "build/dog/f002/frame.png": b"mine",
        "build/dog/spine/f002.png": b"painted",
    }


def test_renaming_a_subject_keeps_its_edited_files_and_a_refused_run_changes_nothing(built):
    edited = {MASK: b"painted", "build/dog/spine/skeleton.json": b"edited"}
    for name, data in edited.items():
        built.write(name, data.decode())
    built.configure(toy_settings() | {"subjects": {"rex": subject("dog")}})
    assert "casts nobody" in built.refused()
    built.write("archive/score.yaml", "rex")
    assert "no task" in built.refused("spine:dog")
    built.doit()
    assert built.kept() == edited and not (built.root / "build/dog").exists()


def test_clean_takes_only_what_the_build_wrote(built):
    mine = ["build/dog/f002/notes.txt", "build/dog/spine/mine.png", "proof/heat_dog_f777.png"]
    for name in mine:
        built.write(name, "mine")
    assert built.doit().built == set()
    before = built.outputs()
    built.doit("clean", "heat:dog:f001")
    assert before.keys() - built.outputs().keys() == {"proof/heat_dog_f001.png"}
    built.write("pipeline.yaml", "broken: [")
    built.doit("clean")
    assert built.outputs() == dict.fromkeys(mine, b"mine")


def test_the_first_release_s_receipts_show_which_files_are_the_build_s(built, original):
    keys = "name wiring code settings inputs outputs warnings refusal by_default cause".split()  # noqa: SIM905
    lines = built.read("build/.foundrig/receipts.jsonl").split("\n")[1:]
    older = [{key: json.loads(line)[key] for key in keys} | {"code": "old"} for line in lines]
    built.write("build/.foundrig/receipts.jsonl", "\n".join(map(json.dumps, older)))
    built.write("archive/dog_masks/0.png", "another")
    assert built.doit().built == original.steps and not built.kept()


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"mask": {"files": "archive/dog_masks", "replace": {0: MASK}}}, "mask.replace.0"),
        ({"mask": {"polygons": "proof/index.html"}}, "mask.polygons"),
        ({"source": "archive/../build/dog/spine"}, "source"),
        ({"clips": {"hop": {"motion": "build/dog/spine/skeleton.json"}}}, "clips.hop.motion"),
    ],
)
def test_an_input_under_the_build_is_refused(built, change, place):
    built.write(MASK, "painted")
    built.configure(toy_settings(**change))
    output = built.refused()
    assert f"subjects.dog.{place}: " in output and "Move it to archive/" in output


def test_a_score_s_file_under_the_build_is_refused(unbuilt):
    unbuilt.define("", real_steps=True)
    unbuilt.write("build/title.ttf", "a font")
    score = f"font: build/title.ttf\n{REAL_SCORE}"
    unbuilt.write("archive/score.yaml", score)
    assert "score.yaml, line 1: font: build/title.ttf is in build/" in unbuilt.refused()


@links
def test_every_way_into_the_build_is_seen(tmp_path, monkeypatch):
    for folder in ("disk/dog", "project/archive/masks", "project/builder"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    Path("build").symlink_to("../disk")
    Path("build/out").symlink_to("../project/archive")
    Path("archive/folder").symlink_to("../build/dog")
    Path("archive/masks/0.png").symlink_to("../../build/dog/mask.png")
    inside = ["build", "proof/a.png", "build/out/a.png", "archive/folder/a.png", "archive/masks"]
    assert all(map(misplaced, [*map(Path, inside), tmp_path / "disk/a", Path(MASK).absolute()]))
    assert not any(misplaced(Path(name)) for name in ("builder/a.png", "archive/build/a.png"))


@links
def test_a_link_out_of_the_build_is_not_followed_to_a_user_s_files(built):
    (built.root / "build/dog/f000").rename(built.root / "archive/painted")
    (built.root / "build/dog/f000").symlink_to(built.root / "archive/painted")
    mask = {"files": "archive/dog_masks", "replace": {0: "archive/painted/mask.png"}}
    built.configure(toy_settings(mask=mask))
    assert f"write {MASK} into archive/painted/mask.png" in built.refused()
    built.doit("clean")
    assert (built.root / "archive/painted/mask.png").exists()


@links
def test_the_build_may_be_a_link_to_another_disk(unbuilt, original):
    memory = Path("/dev/shm")
    if not os.access(memory, os.W_OK) or memory.stat().st_dev == unbuilt.root.stat().st_dev:
        pytest.skip("needs a second file system")
    with tempfile.TemporaryDirectory(dir=memory) as disk:
        (unbuilt.root / "build").symlink_to(disk)
        unbuilt.write("proof/index.html", "mine")
        unbuilt.doit()
        assert unbuilt.outputs() == original.outputs() | {"build/kept/proof/index.html": b"mine"}
        unbuilt.doit("clean")
        assert unbuilt.outputs() == {"build/kept/proof/index.html": b"mine"}
    assert "which does not exist" in unbuilt.refused()
