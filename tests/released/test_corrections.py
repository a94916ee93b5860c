"""Each kind of correction still wins, and each documented output keeps its path and keys."""

import numpy as np
import pytest
from PIL import Image

from tests.released.release import FOOTAGE, LEGS, V1, Folder, ancestors, by_name, descends, lacks

TASKS = """
    spine:dog spine:filmed validate:dog preview:dog clips:dog fit:dog:amble overlay:filmed:amble
    frame:dog:f000 limbs:filmed grid:dog probe:dog decode:dog puppet:dog:f000 film still:0
    handles:sides handles:renamed:f000 handles:trimmed mesh:trimmed:f000 handles:back*
    mask:keyed:f000 build/painted/f000/mask.png build/filmed/views
"""
# The last three are named like bones and joints that later releases have of their own.
ADDED = {
    "ear": ("point", {"ear": [295, 78]}),
    "jaw": ("bone", {"jaw_start": [316, 88], "jaw_end": [334, 92]}),
    "saddle": (
        "cage",
        {
            "saddle_1": [170, 95],
            "saddle_2": [210, 95],
            "saddle_3": [210, 125],
            "saddle_4": [170, 125],
        },
    ),
    "neck_2": ("point", {"neck_2": [266, 100]}),
    "back_2": ("bone", {"back_2_start": [175, 145], "back_2_end": [215, 150]}),
    "front_near_elbow": ("point", {"front_near_elbow": [262, 185]}),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    inputs = [V1 / "pictures/dog.png", FOOTAGE / "dog.mp4", FOOTAGE / "dog.json"]
    project = Folder(tmp_path_factory.mktemp("corrected"), V1 / "corrected", inputs)
    archive = project.root / "archive"
    with Image.open(archive / "dog.png") as dog:
        green = Image.alpha_composite(Image.new("RGBA", dog.size, "#00b140"), dog)
        green.convert("RGB").save(archive / "green.png")
        Image.fromarray(np.asarray(dog)[..., 3] < 128).save(archive / "inverted.png")
    Image.new("L", (640, 480)).save(archive / "empty.png")
    project.doit(*TASKS.split())
    return project


def handles(project, subject="dog"):
    return project.json(f"build/{subject}/f000/handles.json")


def test_a_placed_joint_keeps_its_pixel(project):
    joints = handles(project)["joints"]
    assert joints["nose"] == [347, 79]
    assert joints["hind_near_knee"] == [119, 214]
    assert joints["front_near_foot"] == [296, 246]


def test_a_frames_facing_replaces_the_subjects(project):
    found = handles(project, "backwards")
    assert (found["facing"], found["facing_confidence"]) == ("left", 1)
    assert found["joints"]["shoulder"][0] < found["joints"]["hip"][0]


def test_near_and_far_name_the_limbs_under_them(project):
    joints = handles(project, "sides")["joints"]
    assert joints["front_near_foot"][0] < 255 < joints["front_far_foot"][0]
    assert joints["hind_near_foot"][0] < 100 < joints["hind_far_foot"][0]


def test_a_foot_under_another_name_renames_its_leg_and_the_twin(project):
    joints = handles(project, "renamed")["joints"]
    assert joints["front_near_foot"] == [219, 242]
    assert joints["front_near_knee"][0] < 245 < joints["front_far_foot"][0]


def test_absent_limbs_are_dropped(project):
    found = handles(project, "trimmed")
    assert found["roles"]["tail"] == found["roles"]["hind_far"] == "absent"
    assert not [name for name in by_name(found["handles"]) if name.startswith(("tail", "hind_far"))]
    assert "hind_near_upper" in by_name(found["handles"])


def test_no_triangle_crosses_a_cut(project):
    mesh = project.arrays("build/trimmed/f000/mesh.npz")
    x, y = mesh["vertices"][mesh["triangles"]].transpose(2, 0, 1)
    beside = (y.max(axis=1) < 128) & (np.abs(x - 190).min(axis=1) < 20)
    assert beside.any()
    assert not (beside & (x.min(axis=1) < 189) & (x.max(axis=1) > 191)).any()


@pytest.mark.parametrize("name", ADDED)
def test_an_added_handle_has_its_joints_its_weights_and_a_bone(project, name):
    kind, joints = ADDED[name]
    found = handles(project)
    handle = by_name(found["handles"])[name]
    assert (handle["kind"], handle["joints"]) == (kind, list(joints))
    assert {joint: found["joints"][joint] for joint in joints} == joints

    vertices = project.arrays("build/dog/f000/mesh.npz")["vertices"]
    weights = project.arrays("build/dog/f000/weights.npz")["weights"]
    near = np.linalg.norm(vertices - np.mean(list(joints.values()), axis=0), axis=1) < 12
    assert weights[near, found["handles"].index(handle)].max() > 0.95

    bones = project.json("build/dog/spine/skeleton.json")["bones"]
    assert [bone["name"] for bone in bones].count(f"f000/{name}") == 1


def test_an_added_handle_hangs_from_its_parent_and_takes_no_released_bone_with_it(project):
    found = handles(project)["handles"]
    bones = project.json("build/dog/spine/skeleton.json")["bones"]
    for name, parent in {
        "ear": "head",
        "jaw": "head",
        "neck_2": "neck",
        "back_2": "saddle",
    }.items():
        assert by_name(found)[name]["parent"] == parent
        assert descends(bones, f"f000/{parent}", f"f000/{name}")
    for released in ("head", "front_near_lower"):
        assert not {f"f000/{name}" for name in ADDED} & set(ancestors(bones, f"f000/{released}"))


@pytest.mark.parametrize("subject", ["dog", "keyed", "painted"])
def test_each_kind_of_mask_finds_the_dog(project, subject):
    truth = project.picture("archive/dog.png", "RGBA")[..., 3] >= 128
    mask = project.picture(f"build/{subject}/f000/mask.png", "L") >= 128
    assert (mask & truth).sum() > 0.95 * (mask | truth).sum()


def test_the_documented_paths(project):
    assert not project.missing("""
        build/dog/source.json build/dog/grid.png build/dog/f000/frame.png proof/heat_dog_f000.png
        build/dog/rig.json build/dog/motion.json build/dog/validate.json build/dog/preview.html
        build/dog/spine/skeleton.atlas build/dog/spine/skeleton.png
        build/dog/spine/images/f000/body.png build/dog/clips/walk.gif build/dog/clips/bow.webm
        build/dog/clips/shake.mov build/dog/clips/frames/amble/0000.png
        build/dog/clips/sheets/idle/sheet.png build/filmed/f012/renames.json
        build/filmed/fit/amble.mp4 build/filmed/views/f012/skeleton.json
        build/filmed/views/f014/skeleton.json build/film.mp4
    """)


def test_the_source_is_described(project):
    source = project.json("build/filmed/source.json")
    assert [source[key] for key in ("width", "height", "fps")] == [640, 480, 24]
    assert len(source["times"]) == source["count"]


def test_the_weights_file(project):
    mesh, solved = (project.arrays(f"build/dog/f000/{name}.npz") for name in ("mesh", "weights"))
    shape = len(mesh["vertices"]), len(handles(project)["handles"])
    assert mesh["vertices"].shape[1] == 2 and mesh["triangles"].shape[1] == 3
    assert solved["weights"].shape == solved["raw"].shape == shape
    assert solved["weights"].sum(axis=1) == pytest.approx(1)
    assert solved["raw"][solved["pinned"]] == pytest.approx(solved["values"])
    assert solved["residual"] <= 1e-8


def test_the_export_keeps_to_its_settings(project):
    skeleton = project.json("build/dog/spine/skeleton.json")
    slots = [slot for skin in skeleton["skins"] for slot in skin["attachments"].values()]
    meshes = [each for slot in slots for each in slot.values() if each.get("type") == "mesh"]
    assert 0 < sum(len(mesh["uvs"]) // 2 for mesh in meshes) <= 300
    for mesh in meshes:
        numbers = mesh["vertices"]  # for each vertex, a count, then four numbers for each bone
        while numbers:
            assert numbers[0] <= 3
            numbers = numbers[1 + 4 * int(numbers[0]) :]
    atlas = (project.root / "build/dog/spine/skeleton.atlas").read_bytes()
    assert b"pma:true" in atlas.replace(b" ", b"")
    assert project.json("build/dog/validate.json")["failures"] == []


def test_the_index_of_clips(project):
    index = project.json("build/dog/spine/clips.json")
    assert index["view"] == "f000"
    assert not lacks(
        index["views"]["f000"],
        "facing height scale to_frame vertices error joined_error copied_legs",
    )
    names = "idle walk trot lie_down get_up look bow shake amble"
    assert not lacks(project.json("build/dog/spine/skeleton.json")["animations"], names)
    for name in names.split():
        assert not lacks(index["clips"][name], "view duration loop speed root_motion")
    assert index["clips"]["bow"]["duration"] == pytest.approx(0.4)
    assert index["clips"]["walk"]["loop"] and not index["clips"]["lie_down"]["loop"]


def test_a_footstep_names_its_leg_and_a_spec_fires_its_own_events(project):
    animations = project.json("build/dog/spine/skeleton.json")["animations"]
    steps = [key for key in animations["walk"]["events"] if key["name"] == "footstep"]
    assert sorted(key["string"] for key in steps) == sorted(LEGS)
    speed = project.json("build/dog/spine/clips.json")["clips"]["walk"]["speed"]
    assert speed > 0 and [key["float"] for key in steps] == pytest.approx([speed] * 4, abs=0.01)
    assert [(key["time"], key["name"]) for key in animations["shake"]["events"]] == [
        (0.25, "rattle")
    ]


def test_a_sprite_sheet(project):
    sheet = project.json("build/dog/clips/sheets/walk/sheet.json")
    assert not lacks(sheet["frames"][0], "filename frame sourceSize duration pivot image")
    assert sheet["meta"]["speed"] > 0


def test_a_fits_report(project):
    report = project.json("build/filmed/fit/amble.json")
    shared = "fps view duration speed keys dense_keys key_error"
    assert not lacks(report, f"{shared} mean_iou")
    assert (report["view"], report["loop"], report["flagged"]) == ("f012", None, [13])
    assert [frame["frame"] for frame in report["frames"]] == [12, 13, 14, 15, 16]
    for frame in report["frames"]:
        assert not lacks(frame, "time to_frame iou residual flagged flags ambiguous")
        assert np.shape(frame["to_frame"]) == (2, 3)
    assert "no mask" in report["frames"][1]["flags"]  # its mask was replaced by an empty one
    borrowed = project.json("build/dog/fit/amble.json")
    assert borrowed["from"] == "filmed/amble" and not lacks(borrowed, shared)
    assert (
        "place" in project.json("build/filmed/spine/skeleton.json")["animations"]["amble"]["bones"]
    )


def test_a_regrade_colours_its_handles_part_alone(project):
    red, _, blue = project.picture("build/stills/0.png").transpose(2, 0, 1)
    (head_y, head_x), (fur_y, fur_x) = np.nonzero(blue > red + 60), np.nonzero(red > blue + 60)
    assert 0.03 * len(fur_x) < len(head_x) < 0.5 * len(fur_x)
    assert head_x.min() > np.median(fur_x) and np.median(head_y) < np.median(fur_y)


def test_the_films_trace_and_assets(project):
    trace = project.json("build/trace.json")
    assert [trace[key] for key in ("frames", "fps", "duration", "size")] == [24, 12, 2, [320, 180]]
    assert not lacks(trace["onsets"][0], "beat of scored measured error_frames")
    (swap,) = [swap for swap in trace["swaps"] if swap["actor"] == "other"]
    assert (swap["time"], swap["from"], swap["to"]) == (1, "f012", "f014") and "jump" in swap
    assert trace["absent"] == []
    assert not lacks(trace["sound"], "peak clipped")
    assert not lacks(trace["sound"]["cues"][0], "measured onset")

    assets = project.json("build/assets.json")
    assert not lacks(assets, "titles pictures fonts sounds")
    assert not lacks(assets["subjects"][0], "source credit frames heat_maps")
    regraded = [regrade["handle"] for regrade in assets["regrades"]]
    assert regraded == ["head", "tail_tip", "neck_2", "hind_near_upper"]
