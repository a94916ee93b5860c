from pathlib import Path

import pytest
from foundrig.cli import main
from foundrig.pipeline.settings import Pipeline
from foundrig.plumbing.video import read_frames
from foundrig.settings.document import read_document
from PIL import Image

from tests.kennel import SMALL_DOG
from tests.projects import Project
from tests.synthetic import PERSON

ROOT = Path(__file__).parents[2]


def subjects(folder):
    return read_document(folder / "pipeline.yaml").parse(Pipeline).subjects


def test_a_cut_out_with_an_awkward_name_becomes_a_character_and_a_film(tmp_path, capsys):
    source = tmp_path / "Röver: the #1 'dog'.PNG"
    Image.fromarray(SMALL_DOG.cutout(0)).save(source)
    assert main(["make", str(source), str(tmp_path / "my game")]) == 0
    project = Project(tmp_path / "my game")
    assert subjects(project.root)["Röver-the-1-dog"].source == Path("archive", source.name)
    ending = capsys.readouterr().out.partition("Verdict on Röver-the-1-dog: ")[2]
    assert str(project.root / "build/film.mp4") in ending
    assert "build/Röver-the-1-dog/clips/walk.gif" in project.outputs()
    frames = list(read_frames(project.root / "build/film.mp4"))
    assert (frames[len(frames) // 3] != frames[len(frames) // 2]).any()


def test_a_video_gets_a_spread_of_frames_and_a_prompt_for_sam(tmp_path):
    video = ROOT / "archive/dog.mp4"
    main(["init", str(tmp_path), "--source", str(video), "--box", "33", "70", "590", "422"])
    dog = subjects(tmp_path)["dog"]
    assert (dog.source, len(dog.frames)) == (video, 12)
    assert dog.mask.sam.prompts[0].box == (33, 70, 590, 422)


@pytest.mark.parametrize(
    ("flags", "body"), [([], "biped"), (["--body", "Bird"], "bird")], ids=["seen", "given"]
)
def test_init_writes_the_body_that_it_sees_unless_one_is_given(tmp_path, backbone, flags, body):
    Image.fromarray(PERSON.scaled(0.5).cutout(0)).save(tmp_path / "it.png")
    main(["init", str(tmp_path / "new"), "--source", str(tmp_path / "it.png"), *flags])
    assert subjects(tmp_path / "new")["it"].body == body


def test_a_plan_is_checked_and_copied_into_the_project(tmp_path, capsys):
    plan = tmp_path / "my crab.yaml"
    plan.write_text("version: 1\nname: crab\n")
    assert main(["init", str(tmp_path / "new"), "--body", str(plan)]) == 1
    assert "chains" in capsys.readouterr().err
    plan.write_bytes((ROOT / "tests/stages/handles/crab.yaml").read_bytes())
    assert main(["init", str(tmp_path / "new"), "--body", str(plan)]) == 0
    assert (
        tmp_path / "new" / subjects(tmp_path / "new")["dog"].body
    ).read_bytes() == plan.read_bytes()


def test_the_demo_is_copied_whole(tmp_path):
    main(["init", str(tmp_path), "--demo"])
    assert subjects(tmp_path) == subjects(ROOT)
    assert {p.name for p in tmp_path.glob("archive/*")} == {p.name for p in ROOT.glob("archive/*")}


def test_a_blank_project_says_what_it_lacks(tmp_path):
    main(["init", str(tmp_path)])
    result = Project(tmp_path).doit(check=False)
    assert result.code and "archive/dog.mp4 does not exist" in result.output


@pytest.mark.parametrize(
    ("source", "message"), [("absent.png", "does not exist"), ("notes.txt", "notes.txt")]
)
def test_a_bad_source_writes_nothing(tmp_path, capsys, source, message):
    (tmp_path / "notes.txt").write_text("not a picture")
    assert main(["init", str(tmp_path / "new"), "--source", str(tmp_path / source)]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_an_existing_project_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "pipeline.yaml").write_text("mine")
    assert main(["init", str(tmp_path), "--demo"]) == 1
    assert "already has pipeline.yaml" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
