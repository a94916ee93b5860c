"""The proof of a small synthetic project, built by `doit` and opened in Chromium."""

import copy
import json
import shutil

import numpy as np
import pytest
import yaml
from foundrig.plumbing.errors import InputError
from foundrig.plumbing.files import read_arrays, write_arrays
from foundrig.plumbing.paths import View
from foundrig.plumbing.step import Job
from foundrig.poses.standard import standard_poses
from foundrig.proof.action import write_measure
from foundrig.proof.page.action import write_page
from foundrig.proof.paths import PAGE_PATH, measure_path
from foundrig.proof.settings import FitName, MeasureSettings, PageSettings
from foundrig.settings.plans import read_plan
from foundrig.steps.heat import rig_files
from PIL import Image

from tests.compare_proof import differences
from tests.projects import Project
from tests.synthetic import DOG

NAME = "Zoë's #1 & {{dog}}"
HOSTILE = "<img src=x onerror=alert(1)>"
MOVIE = DOG.scaled(0.5)
FRAMES = (20, 21, 22)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Two frames that rig, and a third whose two added handles fall on one vertex."""
    point = {"point": [float(x) for x in MOVIE.joints(FRAMES[2])["hip"]]}
    subject = {"source": "archive", "overrides": {2: {"handles": {"a": point, "b": dict(point)}}}}
    project = Project(tmp_path_factory.mktemp("proof"), {"subjects": {NAME: subject}})
    for frame in FRAMES:
        Image.fromarray(MOVIE.cutout(frame)).save(project.root / "archive" / f"{frame}.png")
    project.doit("proof")
    return project


@pytest.fixture(scope="module")
def report(project):
    return json.loads((project.root / "proof" / "tests.json").read_bytes())


def open_page(browser, path):
    page, problems = browser.new_page(viewport={"width": 1100, "height": 900}), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: problems.append(dialog))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
    page.goto(path.as_uri())
    return page, problems


def test_every_measure_is_reported_for_solved_and_emitted_weights(report):
    first, second, third = report["frames"]
    for kind in ("solved", "emitted"):
        figures = second[kind]
        assert figures["bounds"] == {"min": 0, "max": 1}
        assert figures["partition_error"] < 1e-9
        assert figures["leak"]["mean"] < second["baseline"]["leak"]["mean"] / 3
        assert 0 < figures["stability"]["mean"] < 0.03
        assert (
            figures["flipped"]["triangles"].keys() == standard_poses(read_plan("quadruped")).keys()
        )
        assert sum(h["mass"] for h in figures["handles"].values()) == pytest.approx(1, abs=1e-3)
        assert report["subjects"][NAME][kind]["stability"] == figures["stability"]
    assert second["emitted"]["vertices"] <= 400 < second["solved"]["vertices"]
    assert (first["neighbour"], second["neighbour"]) == (None, "f000")
    assert '"a" and "b"' in third["refusal"]["reason"]
    assert report["subjects"][NAME]["refused"] == ["f002"]


def test_a_cut_redoes_its_frame_and_the_next_ones_stability(project, tmp_path):
    shutil.copytree(project.root, tmp_path / "copy")
    edited = Project(tmp_path / "copy")
    settings = yaml.safe_load((edited.root / "pipeline.yaml").read_bytes())
    x, y = (float(value) for value in MOVIE.joints(FRAMES[0])["hip"])
    settings["subjects"][NAME]["overrides"][0] = {"cuts": [[[x, y - 3], [x + 5, y - 3]]]}
    edited.configure(settings)
    built = edited.doit("proof:tests").built
    redone = {
        f"{stage}:{NAME}:f000" for stage in ("layers", "mesh", "weights", "puppet", "measure")
    }
    assert redone <= built
    assert {task for task in built if task.endswith(("f001", "f002"))} == {f"measure:{NAME}:f001"}


def test_broken_weights_fail_the_proof(project, tmp_path, monkeypatch):
    monkeypatch.chdir(project.root)
    view, broken = View(NAME, 0), tmp_path / "weights.npz"
    arrays = read_arrays(view.weights_path)
    write_arrays(broken, **arrays | {"weights": arrays["raw"]})
    inputs = rig_files(view) | {
        "layers": view.layers_path,
        "puppet": view.puppet_path,
        "weights": broken,
    }
    settings = MeasureSettings(subject=NAME, frame=0, neighbour=None)
    with pytest.raises(InputError, match="miss a sum of 1"):
        write_measure(Job(settings, inputs, {}, tmp_path))


def test_proofs_compare_within_tolerance(report):
    fresh = copy.deepcopy(report)
    solved = fresh["frames"][1]["solved"]
    solved["stability"]["mean"] += 0.001
    assert not list(differences(report, fresh))
    solved["leak"]["max"] += 0.1
    solved["bounds"]["max"] = 1.001
    fresh["frames"][0]["legs"] += 1
    del fresh["frames"][2]
    assert [line.split(":")[0] for line in differences(report, fresh)] == [
        "frames.0.legs",
        "frames.1.solved.bounds.max",
        "frames.1.solved.leak.max",
        "frames.2",
    ]


def test_the_page_is_offline_and_shows_the_refusal_first(project, browser):
    page, problems = open_page(browser, project.root / PAGE_PATH)
    assert page.locator("article h3").first.text_content() == f"{NAME} f002"
    assert "Move them apart" in page.locator("article .refusal").text_content()
    for image in page.locator("img").all():
        assert image.evaluate("i => (i.loading = 'eager', i.decode().then(() => i.naturalWidth))")
    page.fill("#filter", "F001")
    assert page.locator("article:visible h3").all_text_contents() == [f"{NAME} f001"]
    assert not problems


def test_the_page_explains_its_figures_and_starts_with_the_frames(project, browser):
    page, _ = open_page(browser, project.root / PAGE_PATH)
    assert page.locator("article").first.bounding_box()["y"] < 600
    row = page.locator(".subject tr", has_text="flipped share").locator("td").all_text_contents()
    assert row[3] == "0.02" and "folds over" in row[4]
    assert page.is_hidden("#outdated-frames")


def test_a_refused_subject_gets_a_page_and_an_old_page_says_so(tmp_path, browser):
    subject = {"source": "archive/box.png"}
    settings = {"joint_model": "outline", "subjects": {"box": subject}}
    project = Project(tmp_path, settings)
    picture = np.zeros((60, 60, 4), np.uint8)
    picture[20:26, 20:26] = 255
    Image.fromarray(picture).save(tmp_path / "archive/box.png")
    assert project.doit("-n", "1", check=False).code == 1
    page, _ = open_page(browser, tmp_path / PAGE_PATH)
    assert page.text_content(".review .verdict") == "not rigged"
    assert page.is_hidden("#outdated-frames")
    subject["facing"] = "left"
    project.configure(settings)
    project.doit("mask")
    page.reload()
    assert page.is_visible("#outdated-frames")


def test_the_page_shows_fits_and_the_film_as_text(project, browser, tmp_path, monkeypatch):
    monkeypatch.chdir(project.root)
    fit = {"view": "f000", "mean_iou": 0.875, "loop": None, "flagged": [1]}
    fit["frames"] = [{"frame": 1, "iou": 0.5, "flags": ["low IoU"], "ambiguous": []}]
    trace = {"duration": 2.0, "frames": 48, "sound": None, "absent": []}
    trace["onsets"] = [{"beat": HOSTILE, "scored": 1.25, "measured": None, "error_frames": None}]
    trace["swaps"] = [{"actor": "dog", "time": 1.0, "from": "f000", "to": "f001", "jump": 0.125}]
    for name, contents in (("fit", fit), ("trace", trace)):
        (tmp_path / name).write_text(json.dumps(contents), encoding="utf-8")
    inputs = {
        "measures": [measure_path(View(NAME, 0))],
        "fits": [tmp_path / "fit"],
        "trace": tmp_path / "trace",
    }
    settings = PageSettings(fits=[FitName(subject="dog", name="trot #2", overlaid=True)], film=True)
    write_page(Job(settings, inputs, {"page": tmp_path / "index.html"}, tmp_path))
    page, problems = open_page(browser, tmp_path / "index.html")
    assert "Mean IoU 0.875" in page.text_content(".fit")
    assert page.get_attribute("video", "src") == "../build/dog/fit/trot%20%232.mp4"
    assert all(text in page.text_content("#film") for text in (HOSTILE, "1.25", "never", "12.5%"))
    assert not problems
