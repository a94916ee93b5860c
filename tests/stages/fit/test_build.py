"""Fits built by doit, and measured on the emitted skeleton."""

import shutil

import numpy as np
import pytest
from foundrig.fit.action import write_fit
from foundrig.fit.paths import view_path
from foundrig.fit.settings import FitJob, FitSettings
from foundrig.fit.stored import read_motion, read_view
from foundrig.model.kinematics import skin, skin_matrices
from foundrig.pipeline.project import source_path
from foundrig.plumbing.files import read_json, write_png
from foundrig.plumbing.paths import View
from foundrig.plumbing.step import Job
from foundrig.plumbing.video import read_frames

from tests.captured import SEQUENCES, Played, feet_found, sequence_subject, true_masks
from tests.oracle.spine_core import largest_gap
from tests.projects import Project
from tests.synthetic.dog import FOOTFALLS, PERIOD, STRIDE

FIRST, COUNT = 12, 30


def settings(borrowed="dog/walk", **still):
    fits = {
        "take": {"rig": "auto", "frames": "9-29"},
        "walk": {"rig": 21, "frames": f"0-{COUNT - 1}", "loop": True},
    }
    return {
        "subjects": {
            "dog": {"source": "archive/dog", "fps": 24, "frames": [13, 21], "fit": fits},
            "still": {"source": "archive/still.png", "fit": {"lent": {"from": borrowed}}, **still},
        }
    }


@pytest.fixture(scope="module")
def project(tmp_path_factory, cutout, movie):
    project = Project(tmp_path_factory.mktemp("fit"), settings())
    (project.root / "archive/dog").mkdir()
    for index in range(COUNT):
        write_png(project.root / f"archive/dog/{index:02d}.png", cutout(FIRST + index))
    write_png(project.root / "archive/still.png", movie.scaled(1.5).cutout(0)[:, ::-1])
    project.doit("spine", "overlay:dog:take")
    return project


def test_auto_picks_the_frame_with_its_legs_apart(project):
    assert Played(project, "dog", "take").report["view"] == "f021"


@pytest.mark.parametrize("name", ["take", "walk"])
def test_the_skeleton_lies_on_the_footage_as_reported(project, cutout, movie, name):
    played = Played(project, "dog", name)
    for frame, row in played.rows.items():
        mask = cutout(FIRST + frame)[..., 3] >= 128
        assert played.iou(frame, mask) == pytest.approx(row["iou"], abs=0.005)
        assert row["iou"] > 0.85
        assert 0 < row["residual"] < 4
        joints = movie.joints(FIRST + frame)
        for leg in FOOTFALLS:
            miss = np.linalg.norm(played.foot(leg, frame) - joints[f"{leg}_foot"])
            assert miss < 0.15 * np.sqrt(mask.sum()), (frame, leg)


def test_every_frame_that_is_drawn_under_min_iou_is_flagged(project, tmp_path, monkeypatch):
    least = float(np.median([row["iou"] for row in Played(project, "dog", "walk").rows.values()]))
    views = [View("dog", frame) for frame in range(COUNT)]
    inputs = {
        "view": view_path("dog", "walk"),
        "source": source_path("dog"),
        "pictures": [view.picture_path for view in views],
        "masks": [view.mask_path for view in views],
        "joints": [],
    }
    fit = FitSettings(frames=list(range(COUNT)), loop=True, min_iou=least)
    outputs = {key: tmp_path / key for key in ("report", "motion", "gait")}
    monkeypatch.chdir(project.root)
    write_fit(Job(FitJob(place="walk", fit=fit), inputs, outputs, tmp_path))
    report = read_json(outputs["report"])
    under = [row for row in report["frames"] if row["iou"] < least]
    assert under
    assert all(row["frame"] in report["flagged"] and "poor match" in row["flags"] for row in under)


def test_crossing_legs_are_reported_as_ambiguous(project):
    rows = Played(project, "dog", "take").rows
    assert any("hind_far" in rows[frame]["ambiguous"] for frame in (12, 13, 14))
    assert not rows[21]["ambiguous"]


def test_sparse_keys_play_the_dense_fit_and_root_motion_is_apart(project):
    played = Played(project, "dog", "take")
    _, motion = read_motion(played.folder / "fit/take.motion.json")
    _, character = read_view(played.folder / "fit/take.view")
    animation = played.document["animations"]["take"]
    matrices = skin_matrices(character.skeleton, motion.postures)
    dense = skin(character.vertices, character.weights, matrices) + motion.travel[:, None]
    vertices = np.array([played.vertices(time) for time in motion.times])
    assert np.linalg.norm(vertices - dense, axis=2).max() <= 0.5
    assert np.ptp(motion.postures.origins[:, 0, 0]) < 1e-3
    assert played.report["key_error"] <= 0.5
    assert played.report["keys"] < played.report["dense_keys"] / 2
    assert any("curve" in key for key in animation["bones"]["f021/hind_near_upper"]["rotate"])


def test_a_loop_is_one_stride_at_the_true_speed(project, movie):
    played = Played(project, "dog", "walk")
    report = played.report
    assert report["loop"]["period"] == pytest.approx(PERIOD, abs=0.5)
    assert report["speed"] == pytest.approx(STRIDE * movie.pixels_per_cm, rel=0.07)
    cycle = np.array([played.vertices(time) for time in np.linspace(0, report["duration"], 25)])
    assert np.abs(cycle[0] - cycle[-1]).max() < 0.01
    swerves = np.abs(np.diff([cycle[-2], *cycle], 2, axis=0)).max(axis=(1, 2))
    assert swerves[0] <= 1.1 * swerves[1:].max()  # no more of a kink at the seam than elsewhere
    assert len(played.skeleton.events("walk")) == 4


@pytest.mark.parametrize(("subject", "name"), [("dog", "take"), ("dog", "walk"), ("still", "lent")])
def test_planted_feet_hold_and_limbs_keep_their_length(project, subject, name):
    played = Played(project, subject, name)
    assert {contact["leg"] for contact in played.report["contacts"]} == set(FOOTFALLS)
    assert played.report["slip"] < 0.02
    if "from" not in played.report:  # a borrower's feet are measured with its gait, below
        assert np.median(played.slips()) < 0.02
    for bone, tracks in played.document["animations"][name]["bones"].items():
        # A borrower's stance may lengthen a leg that its picture shows short, once and for all.
        allowed = "from" in played.report
        assert len(tracks.get("scale", ())) <= allowed or not any(leg in bone for leg in FOOTFALLS)


def test_a_saved_gait_is_lent_to_another_project(project, tmp_path):
    still = {"source": str(project.root / "archive/still.png")}
    still["fit"] = {"lent": {"from": "archive\\walk.gait.json"}}
    other = Project(tmp_path, {"subjects": {"still": still}})
    assert "there is no file archive/walk.gait.json" in other.doit("fit", check=False).output
    shutil.copy(project.root / "build/dog/gaits/walk.gait.json", tmp_path / "archive")
    other.doit("fit")
    ours, theirs = (root / "build/still/fit/lent.motion.json" for root in (tmp_path, project.root))
    assert ours.read_bytes() == theirs.read_bytes()


def test_a_larger_mirrored_still_walks_with_the_borrowed_gait(project):
    filmed, lent = Played(project, "dog", "walk"), Played(project, "still", "lent")
    assert lent.report["speed"] == pytest.approx(1.5 * filmed.report["speed"], rel=0.15)
    times = np.linspace(0, lent.report["duration"], 25)
    for leg in FOOTFALLS:
        theirs, ours = (np.array([p.world_foot(leg, t) for t in times]) for p in (filmed, lent))
        assert np.corrcoef(theirs[:, 0], -ours[:, 0])[0, 1] > 0.95
        over_ground = np.abs(np.diff(ours[:, 0]) / np.diff(times) - lent.report["speed"])
        assert np.quantile(over_ground, 0.4) < 0.25 * lent.report["speed"]


def test_the_overlay_draws_the_fit_on_each_frame(project):
    frames = list(read_frames(project.root / "build/dog/fit/take.mp4"))
    assert len(frames) == 21
    footage, skeleton = np.hsplit(frames[10].astype(int), 2)
    assert (footage[..., 1] > footage[..., 0] + 60).sum() > 500  # the green outline
    assert (skeleton[..., 0] > skeleton[..., 2] + 60).mean() > 0.1  # the tan coat


def test_a_second_fit_gives_the_same_bytes(project):
    paths = [project.root / "build/dog/fit" / name for name in ("take.json", "take.motion.json")]
    before = [path.read_bytes() for path in paths]
    paths[0].unlink()
    assert project.doit("fit:dog:take").built == {"fit:dog:take"}
    assert [path.read_bytes() for path in paths] == before


def test_the_official_runtime_agrees(project, spine_packages):
    assert largest_gap(project.root / "build/dog/spine", fps=8) < 0.01


@pytest.mark.parametrize(
    ("changed", "complaint"),
    [
        (settings("dgo/walk"), 'no subject "dgo". Did you mean "dog"?'),
        (settings("dog/run"), 'dog has no fit "run"'),
        (settings("still/lent"), "is itself borrowed"),
        (settings(body="biped"), "share no roles"),
    ],
)
def test_a_wrong_lender_is_named(project, tmp_path, changed, complaint):
    for subject in changed["subjects"].values():
        subject["source"] = str(project.root / subject["source"])
    result = Project(tmp_path, changed).doit("fit", check=False)
    assert result.code
    assert complaint in result.output


def test_the_camel_reaches_its_targets(data, tmp_path):
    name = "davis-camel"
    project = Project(tmp_path, {"subjects": {name: sequence_subject(data, name, step=18)}})
    project.doit("spine")
    played = Played(project, name, "take")
    ious = [played.iou(frame, mask) for frame, mask in true_masks(data, name).items()]
    assert np.mean(ious) >= SEQUENCES[name][2]
    assert np.mean(feet_found(played, data, name)) >= 0.8
