import shutil

import numpy as np
import pytest

from rigc.check.comparison import check
from rigc.check.measures import changes_disagree
from rigc.cli import main
from rigc.pictures import read_picture, write_png
from rigc.render.frames import render
from tests.rigc.fish import edit, load, save
from tests.rigc.puppet import SKELETON, write_puppet

ELSEWHERE = {"bones.0": {"name": "root", "x": 500, "y": -70, "scaleX": 3, "scaleY": 3}}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    render(write_puppet(folder), folder / "frames", long_side=216)  # 2 px a unit
    return folder / "frames"


@pytest.fixture
def frames(original, tmp_path):
    return shutil.copytree(original, tmp_path / "frames")


@pytest.fixture
def compare(frames, tmp_path):
    def compare(changes=None, where="wave", **options):
        return check(write_puppet(tmp_path, changes), frames / where, **options)["animations"]

    return compare


def test_a_skeleton_equals_its_own_frames(frames, tmp_path, capsys):
    flags = [f"--candidate={write_puppet(tmp_path)}", f"--frames={frames}", "--all-frames"]
    assert main(["check", *flags, f"--json={tmp_path / 'check.json'}"]) == 0
    assert capsys.readouterr().out.count("MAE   0.00") == 13 + 6
    report = load(tmp_path / "check.json")
    assert report["referenceViewport"] == load(frames / "frames.json")["viewport"]
    assert [(chain["name"], chain["slots"]) for chain in report["chains"]] == [
        ("body", ["body", "arm"]),
        ("ball", ["ball"]),
    ]
    for each in report["animations"]:
        assert each["framing"]["source"] == "declared"
        assert (each["worstMae"], each["worstDrift"], each["drawnRatio"]) == (0, 0, 1)
        assert (each["changePairs"], each["changeDisagreements"]) == (each["compared"] - 1, 0)


@pytest.mark.parametrize(
    ("changes", "slot", "chain", "method", "move"),
    [
        ({"bones.3.y": 3}, "ball", "ball", "component", (0, 6)),
        ({"bones.2.x": 22.5}, "arm", "body", "template", (-5, 0)),
    ],
)
def test_a_moved_part_is_named_and_measured(compare, changes, slot, chain, method, move):
    (wave,) = compare(changes)
    assert (wave["framing"]["source"], wave["worstDriftSlot"]) == ("declared", slot)
    track = next(each for each in wave["frames"][2]["slots"] if each["slot"] == slot)
    assert track["method"] == method
    assert (track["dx"], track["dy"]) == pytest.approx(move, abs=0.3)
    assert max(wave["chains"], key=lambda each: each["errorShare"])["chain"] == chain


def test_a_part_beyond_its_own_size_has_no_match(compare, frames):
    box = [load(frames / "frames.json")["viewport"][key] for key in ("x", "y", "width", "height")]
    (wave,) = compare({"bones.3.y": -24}, viewport=box)
    frame = wave["frames"][0]
    assert wave["framing"]["source"] == "pinned"
    assert (frame["drawn"], frame["attributed"]) == (3, 2)
    assert (frame["components"], frame["unmatchedComponents"]) == (2, 1)


def test_the_errors_are_as_defined(compare, frames, tmp_path):
    (wave,) = compare({"slots.0.color": "ff8000ff"})
    render(tmp_path, tmp_path / "ours", long_side=216)
    ours, theirs = (
        read_picture(folder / "wave/f0000.png")[..., :3].astype(float)
        for folder in (tmp_path / "ours", frames)
    )
    drawn = [np.abs(each - 232).max(axis=2) > 8 for each in (ours, theirs)]
    union = drawn[0] | drawn[1]
    total, frame = np.abs(ours - theirs).mean(axis=2)[union].sum(), wave["frames"][0]
    found = frame["mae"], frame["maeReference"], frame["maeFrame"]
    assert found == pytest.approx(total / np.array([union.sum(), drawn[1].sum(), union.size]))
    assert frame["mae"] > 10


def test_other_coordinates_are_fitted(compare):
    drop, wave = compare(ELSEWHERE, "")
    assert drop["framing"] == wave["framing"]
    assert (wave["framing"]["source"], wave["framing"]["outcome"]) == ("derived", "settled")
    assert wave["framing"]["viewport"]["scale"] == pytest.approx(2 / 3, rel=1e-3)
    assert wave["meanMae"] < 1 and wave["worstDrift"] < 0.2


def test_shared_framing_fits_even_what_is_in_place(compare):
    (wave,) = compare(framing="shared")
    assert wave["framing"]["source"] == "derived" and wave["meanMae"] < 1


def test_a_still_candidate_disagrees_on_every_change(compare):
    (wave,) = compare({"animations.wave.bones.arm.rotate.1.value": -30})
    assert (wave["changePairs"], wave["changeDisagreements"]) == (5, 5)
    verdicts = [changes_disagree(*pair) for pair in ((0, 0), (0, 1), (5, 20), (8, 32), (90, 30))]
    assert verdicts == [False, True, False, True, False]


def test_overdraw_and_length_are_noted(compare, frames):
    box = [load(frames / "frames.json")["viewport"][key] for key in ("x", "y", "width", "height")]
    changes = {
        "bones.3.scaleX": 5,
        "bones.3.scaleY": 5,
        "animations.wave.bones.arm.rotate.1.time": 0.2,
    }
    (wave,) = compare(changes, viewport=box)
    assert (wave["referenceFrames"], wave["candidateFrames"], wave["compared"]) == (6, 3, 3)
    assert wave["drawnRatio"] > 1.5
    assert "lasts 3 frames" in wave["notes"][0] and "overdraw" in wave["notes"][1]


def test_another_name_is_played_on_request_and_a_missing_one_is_reported(compare):
    changes = {"animations": {"hello": SKELETON["animations"]["wave"], "drop": {}}}
    assert compare(changes, animation="hello")[0]["meanMae"] == 0
    _, wave = compare(changes, "")
    assert wave["compared"] == 0 and 'unknown animation "wave"' in wave["notes"][0]


def test_a_candidate_that_draws_nothing_still_gets_figures(compare):
    (wave,) = compare({"slots": []})
    assert (wave["drawnRatio"], wave["framesWithoutDrift"]) == (0, 6) and wave["meanMae"] > 100


def test_a_set_without_a_sidecar(frames, tmp_path):
    (frames / "frames.json").unlink()
    report = check(write_puppet(tmp_path, ELSEWHERE), frames / "wave")
    assert report["referenceViewport"] is None and "12 fps is assumed" in report["notes"][0]
    assert report["animations"][0]["meanMae"] < 1


def test_a_set_of_stills_is_compared_with_its_sheet(compare, frames):
    for index in range(1, 12):
        (frames / f"drop/f{index:04}.png").unlink()
    (same,) = compare(where="drop")
    assert (same["compared"], same["changePairs"], same["sheet"]["worstMae"]) == (2, 0, 0)
    keys = [{"value": 20}, {"time": 0.5, "value": 18}, {"time": 1, "value": -20}]
    (late,) = compare({"animations.drop.bones.ball.translatey": keys}, "drop")
    assert late["worstMae"] == 0 and late["sheet"]["meanMae"] > 5
    write_png(frames / "drop/contact.png", read_picture(frames / "drop/contact.png")[:-20])
    assert "sheet refused" in compare(where="drop")[0]["notes"][0]


@pytest.mark.parametrize(
    ("sidecar", "flags", "code", "message"),
    [
        ({}, ["--fps=24"], 1, "made at 12 fps"),
        ({}, ["--as=nod"], 2, 'unknown animation "nod"'),
        ({}, ["--viewport=-1,2,3"], 2, "X,Y,W,H"),
        ({}, ["--viewport=0,0,nan,1"], 2, "x,y,w,h"),
        ({}, ["--framing=loose"], 2, "invalid choice"),
        ({"spec": "other"}, [], 1, "rigc-frames/1"),
        ({"sets.0.dir": ".."}, [], 1, "is outside"),
        ({"sets.0.dir": "gone"}, [], 1, "holds no frame"),
        ({"sets.0.animation": "a", "sets.1.animation": "b"}, [], 1, "--as"),
        ({"viewport.pixelWidth": 10**6}, [], 1, "from 1 to"),
        ({"viewport.pixelWidth": 100}, [], 1, "its set is 100x"),
    ],
)
def test_refusals(frames, tmp_path, capsys, sidecar, flags, code, message):
    save(frames / "frames.json", edit(load(frames / "frames.json"), sidecar))
    paths = [f"--candidate={write_puppet(tmp_path)}", f"--frames={frames}"]
    assert main(["check", *paths, *flags]) == code
    assert message in capsys.readouterr().err
