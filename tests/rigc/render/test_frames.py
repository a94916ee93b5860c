import numpy as np
import pytest

from rigc.cli import main
from rigc.pictures import read_picture
from rigc.render.frames import render
from tests.rigc.fish import load
from tests.rigc.puppet import write_puppet


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_frames_sidecar_and_sheet(tmp_path):
    out = tmp_path / "out"
    assert (
        main(["render", f"--candidate={write_puppet(tmp_path)}", f"--out={out}", "--max=108"]) == 0
    )
    sidecar = load(out / "frames.json")
    box = {"x": -24, "y": -34, "width": 108, "height": 68.196, "scale": 1}
    assert sidecar["viewport"] == pytest.approx(
        {**box, "pixelWidth": 108, "pixelHeight": 68}, abs=0.2
    )
    assert (sidecar["spec"], sidecar["background"]) == ("rigc-frames/1", [232, 232, 232, 255])
    assert [each["dir"] for each in sidecar["sets"]] == ["drop", "wave"]
    counts = {"fps": 12, "sampled": 6, "written": 6, "stride": 1, "duration": 5 / 12}
    assert sidecar["sets"][1] == {"dir": "wave", "animation": "wave", **counts}
    assert names(out / "wave") == ["contact.png", *(f"f000{i}.png" for i in range(6))]
    frame = read_picture(out / "drop/f0000.png")
    assert frame[0, 0].tolist() == [232, 232, 232, 255]
    assert np.array_equal(frame[8:21, 91:103][:12], read_picture(tmp_path / "ball.png")[1:-1, 1:-1])
    sheet = read_picture(out / "drop/contact.png")
    assert sheet.shape[:2] == (2 * 82 + 1, 8 * 129 + 1)
    assert np.all(sheet[::82, :, :3] == 176) and np.all(sheet[:, ::129, :3] == 176)


def test_one_animation_keeps_the_framing_of_all(tmp_path):
    puppet = write_puppet(tmp_path)
    one = render(puppet, tmp_path / "one", animation="wave", fps=5)
    assert one["viewport"] == render(puppet, tmp_path / "all", fps=1)["viewport"]
    assert names(tmp_path / "one") == ["frames.json", "wave@5fps"]


def test_no_animations_give_one_frame_of_the_setup_pose(tmp_path):
    sidecar = render(write_puppet(tmp_path, {"animations": {}}), tmp_path / "out")
    assert [(each["dir"], each["animation"]) for each in sidecar["sets"]] == [("setup", None)]
    assert names(tmp_path / "out/setup") == ["f0000.png"]


def test_names_stay_inside_the_output_and_apart(tmp_path):
    animations = {
        name: {} for name in ("..", "../up", "a/b", "Run", "run", "NUL", "frames.json", "é")
    }
    render(write_puppet(tmp_path / "in", {"animations": animations}), tmp_path / "out")
    assert names(tmp_path) == ["in", "out"]
    assert names(tmp_path / "out") == [
        *("%2E%2E", "%2E.%2Fup", "%4EUL", "Run", "a%2Fb"),
        *("frames.json", "frames.json-2", "run-2", "é"),
    ]


def test_old_frames_are_removed_and_nothing_else(tmp_path):
    for path in ("out/wave/f0099.png", "out/drop/notes.txt"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch()
    render(write_puppet(tmp_path), tmp_path / "out", long_side=16)
    assert len(names(tmp_path / "out/wave")) == 7
    assert "notes.txt" in names(tmp_path / "out/drop")


@pytest.mark.parametrize(
    ("changes", "flags", "code", "message"),
    [
        ({}, ["--animation=wav"], 2, 'Did you mean "wave"'),
        ({}, ["--fps=0.5"], 2, "from 1 to"),
        ({}, ["--fps=nan"], 2, "from 1 to"),
        ({}, ["--max=15"], 2, "from 16 to"),
        ({}, ["--max=100000"], 2, "from 16 to"),
        ({"slots": []}, [], 2, "nothing to draw"),
        ({"skins.0.name": "red"}, [], 2, "--skin: red"),
        ({"constraints": [{"name": "rail", "type": "path"}]}, [], 1, '"slot" is missing'),
        ({"animations.wave.bones.arm.rotate.1.time": 1e9}, [], 1, "the limit is"),
        ({"animations.wave.bones.arm.rotate.1.time": 5000}, [], 1, "the limit is"),
        ({"skins.0.attachments.arm.arm.path": "leg"}, [], 1, 'unknown atlas region "leg"'),
    ],
)
def test_refusals_write_nothing(tmp_path, capsys, changes, flags, code, message):
    puppet = write_puppet(tmp_path, changes)
    assert main(["render", f"--candidate={puppet}", f"--out={tmp_path / 'out'}", *flags]) == code
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_skin_is_worn_on_request(tmp_path):
    worn = render(write_puppet(tmp_path / "a", {"skins.0.name": "red"}), tmp_path / "c", skin="red")
    assert worn == render(write_puppet(tmp_path / "b"), tmp_path / "d")
