"""A project that the release built, with its build/ and proof/, is brought up to date."""

import tarfile
from types import SimpleNamespace

import pytest

from tests.released.release import V1, Folder, lacks

NOTES = "build/dog/notes.txt"


def unpack(root, skipped=()):
    with tarfile.open(V1 / "built.tar.xz") as archive:
        for member in archive:
            if member.isfile() and not member.name.startswith(skipped):
                (root / member.name).parent.mkdir(parents=True, exist_ok=True)
                (root / member.name).write_bytes(archive.extractfile(member).read())
    return Folder(root)


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    clean = unpack(tmp_path_factory.mktemp("clean"), skipped=("build/", "proof/"))
    updated = unpack(tmp_path_factory.mktemp("updated"))
    (updated.root / NOTES).write_bytes(b"mine")
    clean.doit()
    updated.doit()
    return SimpleNamespace(clean=clean, updated=updated)


def test_the_update_gives_a_clean_builds_bytes_and_leaves_nothing_old(builds):
    found, wanted = builds.updated.files(), builds.clean.files() | {NOTES: b"mine"}
    assert sorted(found) == sorted(wanted)
    assert [name for name in wanted if found[name] != wanted[name]] == []
    assert not builds.updated.missing("build/film.mp4 build/dog/clips/walk.gif proof/index.html")


def test_the_next_run_writes_nothing(builds):
    def times():
        root = builds.updated.root
        return {name: (root / name).stat().st_mtime_ns for name in builds.updated.files()}

    before = times()
    builds.updated.doit()
    builds.updated.doit("why", "weights:dog:f000")
    assert times() == before


def test_clean_removes_what_the_release_wrote_and_no_more(tmp_path):
    project = unpack(tmp_path)
    (tmp_path / NOTES).write_bytes(b"mine")
    project.doit("clean")
    assert project.files() == {NOTES: b"mine"}


def test_a_refusal_stands_in_for_each_of_a_frames_outputs(builds):
    project = builds.updated
    assert not lacks(project.json("build/dog/f001/handles.json")["refusal"], "stage reason")
    for name in ("mesh", "weights"):
        assert list(project.arrays(f"build/dog/f001/{name}.npz")) == ["refusal"]
    assert not lacks(project.json("proof/tests.json")["frames"][1], "subject frame refusal")
    assert not project.missing("proof/heat_dog_f001.png")


def test_the_proofs_figures(builds):
    proof = builds.updated.json("proof/tests.json")
    frame = proof["frames"][0]
    assert not lacks(frame, "subject frame facing legs roles warnings solved emitted baseline")
    assert (frame["subject"], frame["frame"]) == ("dog", 0)
    for figures in (frame["solved"], frame["emitted"]):
        assert not lacks(
            figures, "bounds partition_error leak clear_leak stability handles flipped"
        )
        assert not lacks(figures["leak"], "mean max")
        assert not lacks(figures["handles"]["head"], "spread mass")
        assert not lacks(figures["flipped"], "triangles area")
    assert not lacks(frame["solved"], "raw_sum residual")
    assert not lacks(
        frame["emitted"], "reduction_error max_influences completed_legs parted joined_error"
    )
    assert not lacks(frame["baseline"]["leak"], "mean max")
    subject = proof["subjects"]["dog"]["solved"]
    assert not lacks(subject["handles"]["head"]["mass"], "mean deviation")
    assert "max_below_baseline" in subject["leak"]
