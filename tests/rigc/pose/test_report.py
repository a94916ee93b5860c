from collections import Counter

import cv2
import numpy as np
import pytest
from PIL import Image

import rigc
from rigc.cli import main
from rigc.pose.report import read_pose
from rigc.raster import Textures, draw
from rigc.runtime import load_skeleton
from tests import collages
from tests.rigc.fish import load

SIZE = (200, 160)
STACK = {
    "a.png": (80.3, 80.6, 20.0, 1.4),
    "b.png": (108.7, 70.2, -125.0, 1.1),
    "c.png": (120.1, 100.9, 171.0, 0.8),
}


def blotchy(seed, width=60, height=44):
    """An irregular outline filled with patches of colour, off centre in its image."""
    rng = np.random.default_rng(seed)
    colours = rng.integers(0, 200, (5, 6, 3), dtype=np.uint8)
    corners = np.exp(1j * np.linspace(0, 2 * np.pi, 9)[:-1]) * rng.uniform(0.7, 1, 8)
    outline = np.column_stack(
        [(corners.real + 1) * 0.45 * width, (corners.imag + 1) * 0.48 * height]
    )
    alpha = cv2.fillPoly(
        np.zeros((height, width), np.uint8), [outline.astype(np.int32)], 255, cv2.LINE_AA
    )
    return np.dstack([cv2.resize(colours, (width, height), interpolation=cv2.INTER_NEAREST), alpha])


PARTS = {name: blotchy(seed) for seed, name in enumerate(STACK)}


def plain(width, height):
    return np.full((height, width, 4), (200, 40, 40, 255), np.uint8)


@pytest.fixture
def stage(tmp_path):
    def stage(truth, parts=PARTS, name="frame.png", **options):
        """Save the parts, and a frame among them. A "#" in a name makes another instance."""
        for file, pixels in parts.items():
            Image.fromarray(pixels).save(tmp_path / file)
        instances = {each: parts[each.strip("#")] for each in truth}
        collage = collages.compose(instances, truth, SIZE, **options)
        Image.fromarray(collage.pixels).save(tmp_path / name)
        return collage

    return stage


def read(folder, **options):
    report = read_pose(folder, folder / "frame.png", **options)
    return report, {entry["part"]: entry for entry in report["parts"]}


NOISE = cv2.resize(np.random.default_rng(0).integers(0, 256, (8, 10, 3), dtype=np.uint8), SIZE)


@pytest.mark.parametrize(
    ("background", "kind"), [(collages.GREY, "colour"), (None, "transparent"), (NOISE, "unknown")]
)
def test_overlapping_parts_are_placed_and_ordered(stage, tmp_path, background, kind):
    collage = stage(STACK, background=background)
    report, entries = read(tmp_path)
    assert report["frame"]["background"]["kind"] == kind
    assert report["order"] == ["c.png", "b.png", "a.png"]
    assert [(entry["depth"], entry["covers"]) for entry in entries.values()][:2] == [
        (2, []),
        (1, ["a.png"]),
    ]
    for name, entry in entries.items():
        assert not entry["refusal"] and not entry["ambiguous"] and not entry["rotationFree"]
        assert np.all(collages.errors(entry, collage) < (0.1, 0.1, 0.2))
        assert entry["placement"]["visible"] == pytest.approx(collage.visible[name], abs=0.02)
    covered = entries["a.png"]["placement"]
    assert covered["visibleResidual"] < covered["residual"] - 0.03


def test_the_figures_of_an_exact_copy(stage, tmp_path):
    stage({"a.png": (50, 42, 0, 1)}, {"a.png": PARTS["a.png"]}, background=None)
    report, entries = read(tmp_path, scale=(1, 1), rotation=(0, 0))
    alpha, placement = PARTS["a.png"][..., 3] / 255, entries["a.png"]["placement"]
    left, top, width, height = cv2.boundingRect(PARTS["a.png"][..., 3].copy())
    box = {"x": 20 + left, "y": 20 + top, "width": width, "height": height}
    assert placement["bbox"] == pytest.approx(box, abs=0.02)
    assert placement["residual"] == pytest.approx(np.average(1 - alpha, weights=alpha), abs=1e-3)
    assert placement["footprint"] == pytest.approx((alpha**2).sum(), rel=1e-3)
    assert (placement["scale"], placement["rotationDeg"], placement["offCanvas"]) == (1, 0, 0)
    assert (report["search"]["scale"]["steps"], report["search"]["rotation"]["steps"]) == (1, 1)
    assert read(tmp_path, scale=(1, 1), rotation=(0, 0))[0] == report


def test_a_bent_part_is_placed_and_noted(stage, tmp_path):
    straight = blotchy(0, 150, 110)
    y, x = np.indices((110, 150), np.float32)
    bent = cv2.remap(straight, x + 2 * np.sin(y / 15), y + 2 * np.sin(x / 20), cv2.INTER_LINEAR)
    collage = stage({"a.png": (100, 80, 10, 1)}, {"a.png": bent})
    Image.fromarray(straight).save(tmp_path / "a.png")
    entry = read(tmp_path)[1]["a.png"]
    assert not entry["refusal"] and np.all(collages.errors(entry, collage) < (3, 5, 5))
    assert any("bent" in note for note in entry["notes"])


def test_a_part_over_the_edge(stage, tmp_path):
    collage = stage({"a.png": (186, 80, 10, 1.2)}, {"a.png": PARTS["a.png"]})
    entry = read(tmp_path)[1]["a.png"]
    assert np.all(collages.errors(entry, collage) < 0.25)
    assert entry["placement"]["offCanvas"] == pytest.approx(1 - collage.visible["a.png"], abs=0.01)


def test_a_window_may_cross_the_half_turn_and_is_kept_to(stage, tmp_path):
    collage = stage(STACK)
    entries = read(tmp_path, rotation=(160, 250))[1]
    assert all(collages.errors(entries[name], collage)[1] < 0.3 for name in ("b.png", "c.png"))
    assert entries["a.png"]["refusal"]
    assert 160 <= entries["a.png"]["placement"]["rotationDeg"] % 360 <= 250


def test_refusals(stage, tmp_path):
    green = np.full((20, 20, 4), (0, 255, 0, 255), np.uint8)
    others = {"huge.png": plain(500, 30), "none.png": plain(9, 9) * 0, "green.png": green}
    stage({"a.png": STACK["a.png"]}, {**PARTS, **others, "dot.png": plain(1, 1)})
    (tmp_path / "torn.png").write_bytes(b"no picture")
    (tmp_path / "._a.png").write_bytes(b"clutter")
    report, entries = read(tmp_path)
    reasons = {
        name: entry["refusal"] and entry["refusal"]["reason"] for name, entry in entries.items()
    }
    assert {reasons.pop(name) for name in ("b.png", "c.png", "dot.png")} <= {
        "no-evidence",
        "no-match",
    }
    assert reasons == {
        "a.png": None,
        "green.png": "no-match",
        "huge.png": "larger-than-canvas",
        "none.png": "empty-part",
        "torn.png": "empty-part",
    }
    assert entries["green.png"]["placement"] and not entries["huge.png"]["placement"]
    assert report["order"] == ["a.png"]
    assert read(tmp_path, max_residual=0.001)[1]["a.png"]["refusal"]["reason"] == "no-match"


def test_a_blank_frame_places_nothing(stage, tmp_path):
    stage({})
    report, entries = read(tmp_path)
    assert report["order"] == []
    assert {entry["refusal"]["reason"] for entry in entries.values()} == {"no-match"}


def centres(entry):
    return sorted(round(each["x"]) for each in (entry["placement"], *entry["alternates"]))


def test_two_instances_are_ambiguous(stage, tmp_path):
    stage({"a.png": (50, 80, -25, 1), "a.png#": (140, 70, 60, 1)}, {"a.png": PARTS["a.png"]})
    entry = read(tmp_path)[1]["a.png"]
    assert entry["ambiguous"] and centres(entry) == [50, 140]


def test_identical_twins_get_a_place_each_and_are_ambiguous(stage, tmp_path):
    twins = {"a.png": PARTS["a.png"], "b.png": PARTS["a.png"]}
    stage({"a.png": (70, 80, 0, 1), "b.png": (100, 80, 60, 1)}, twins)
    entries = read(tmp_path)[1].values()
    assert sorted(round(entry["placement"]["x"]) for entry in entries) == [70, 100]
    assert [centres(entry) for entry in entries] == [[70, 100]] * 2


def test_a_flat_rectangle_is_found_whole_and_either_way_up(stage, tmp_path):
    collage = stage({"bar.png": (90.4, 70.2, 33, 1.5)}, {"bar.png": plain(50, 20)})
    entry = read(tmp_path)[1]["bar.png"]
    assert np.all(collages.errors(entry, collage)[[0, 2]] < 0.25)
    angles = [each["rotationDeg"] for each in (entry["placement"], *entry["alternates"])]
    assert sorted(angles) == pytest.approx([-147, 33], abs=0.25)


def test_a_disc_turns_freely(stage, tmp_path):
    disc = plain(50, 50)
    disc[..., 3] = np.clip(20 - np.hypot(*(np.indices((50, 50)) - 21.5)), 0, 1) * 255
    stage({"disc.png": (90, 70, 90, 1.5)}, {"disc.png": disc})
    entry = read(tmp_path)[1]["disc.png"]
    assert entry["rotationFree"] and not entry["ambiguous"] and not entry["refusal"]
    found = [entry["placement"][key] for key in ("x", "y", "rotationDeg", "scale")]
    assert found == pytest.approx([99, 70, 0, 1.5], abs=0.05)


def test_the_emitted_specs_rebuild_both_pictures(stage, tmp_path, capsys):
    parts = {**PARTS, "root.png": blotchy(9)}
    moved = {"c.png": (120, 95, -170, 1), "root.png": (40, 40, 0, 1), "a.png": (95, 85, 50, 1.2)}
    pictures = [stage(STACK, parts), stage(moved, parts, "second.png")]
    frames = [f"--frame={tmp_path / 'frame.png'}", f"--second-frame={tmp_path / 'second.png'}"]
    outputs = [f"--out={tmp_path}", f"--emit-rig={tmp_path / 'specs/toy.rig.json'}"]
    assert main(["pose", f"--images={tmp_path}", *frames, *outputs, "--duration=2"]) == 0
    words = Counter(line.split()[0] for line in capsys.readouterr().out.splitlines())
    assert (words["PLACE"], words["REFUSE"]) == (6, 2)
    assert load(tmp_path / "pose.json")["second"]["order"][0] != "c.png"
    rigc.build(
        tmp_path / "specs/toy.rig.json", tmp_path / "specs/toy.motion.json", tmp_path / "out"
    )
    skeleton, textures = load_skeleton(tmp_path / "out"), Textures(tmp_path / "out/skeleton.atlas")
    for time, collage in zip((0, 2), pictures, strict=True):
        canvas = np.full((SIZE[1], SIZE[0], 3), collages.GREY, np.uint8)
        draw(canvas, skeleton.pose("move", time).draws(), textures, [[1, 0, 0], [0, -1, SIZE[1]]])
        assert cv2.PSNR(canvas, collage.pixels[..., :3].copy()) > 40
    halfway = skeleton.pose("move", 1).bone("c")
    assert halfway[0, 0] == pytest.approx(-0.9, abs=0.01)  # The short way round.


def test_a_rig_emitted_again_from_one_frame_spares_the_motion(stage, tmp_path, monkeypatch):
    stage({})
    monkeypatch.chdir(tmp_path)
    line = ["pose", "--images=.", "--frame=frame.png", "--emit-rig=specs/"]
    assert main(line) == 0 and load("specs/motion.json")["animations"] == {}
    (tmp_path / "specs/motion.json").write_text('"mine"', encoding="utf-8")
    assert main(line) == 0 and load("specs/motion.json") == "mine"


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--scale=0,2", "--scale is 0,2"),
        ("--scale=2,1", "in that order"),
        ("--scale=1", 'found "1"; give the numbers MIN,MAX'),
        ("--scale=1,nan", "--scale is"),
        ("--rotation=-200,200", "at most 360 apart"),
        ("--max-residual=0", "above 0"),
        ("--duration=0", "--duration"),
        ("--frame=gone.png", "no such file"),
        ("--frame=notes.txt", "not a readable picture"),
        ("--frame=vast.gif", "Scale it down"),
        ("--images=gone", "no such directory"),
        ("--images=empty", "holds 0 .png files"),
        ("--emit-rig=pose.json", "would both write it"),
    ],
)
def test_bad_input_is_a_usage_error(stage, tmp_path, monkeypatch, capsys, flag, message):
    stage({})
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("words", encoding="utf-8")
    (tmp_path / "vast.gif").write_bytes(
        b"GIF89a\x88\x13\x88\x13\0\0\0,\0\0\0\0\x88\x13\x88\x13\0\x08\0;"
    )
    flags = dict(each.split("=") for each in ("--images=.", "--frame=frame.png", flag))
    assert main(["pose", *(f"{name}={value}" for name, value in flags.items())]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "pose.json").exists()


def read_spineboy(data, tmp_path, collage):
    Image.fromarray(collage.pixels).save(tmp_path / "frame.png", compress_level=1)
    return read_pose(data / "spineboy/parts", tmp_path / "frame.png")


def test_spineboys_parts_uncovered(data, tmp_path):
    parts = collages.load_parts(data / "spineboy/parts")
    layout = collages.scattered(parts, np.random.default_rng(100))
    collage = collages.compose(parts, *layout, resampler="supersampled")
    for entry in read_spineboy(data, tmp_path, collage)["parts"]:
        assert np.all(collages.errors(entry, collage) <= (0.25, 0.25, 0.5)), entry["part"]
        assert not entry["refusal"]


def test_spineboy_assembled(data, tmp_path):
    parts, counts = collages.load_parts(data / "spineboy/parts"), Counter()
    for seed, scale in enumerate((0.6, 0.8, 1.0, 1.2), 100):
        export, rng = data / "spineboy/export/spineboy-pro.json", np.random.default_rng(seed)
        collage = collages.compose(parts, *collages.assembled(parts, export, rng, scale))
        counts.update(collages.tally(read_spineboy(data, tmp_path, collage), collage))
    assert counts["found"] >= 0.9 * counts["wanted"] > 40
    assert counts["wrong"] < 0.02 * counts["unflagged"]
    assert counts["ordered"] == counts["pairs"] > 50


def test_near_twins_that_are_both_covered_are_not_swapped(data, tmp_path):
    parts, rng = collages.load_parts(data / "spineboy/parts"), np.random.default_rng(2016)
    export = data / "spineboy/export/spineboy-pro.json"
    collage = collages.compose(
        parts, *collages.assembled(parts, export, rng, rng.uniform(0.55, 1.4))
    )
    entries = read_spineboy(data, tmp_path, collage)["parts"]
    bracers = [entry for entry in entries if "bracer" in entry["part"]]
    assert [collages.errors(entry, collage)[0] < 0.5 for entry in bracers] == [True, True]
