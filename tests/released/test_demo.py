"""The release's demo still builds. Drawing its whole film is left to the demo's own check."""

import shutil

import pytest

from tests.released.release import FOOTAGE, V1, Folder, lacks
from tests.sharing import offer_build

TURNING = "4.2"  # seconds: the dog swaps views as it turns, and the person reaches


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    inputs = [FOOTAGE / f"{name}.{kind}" for name in ("dog", "person") for kind in ("mp4", "json")]
    project = Folder(tmp_path_factory.mktemp("demo"), V1 / "demo", inputs)
    shutil.copy(V1 / "score.yaml", project.root / "archive/porch.yaml")
    project.doit(f"still:{TURNING}")
    offer_build(project.root, "demo")
    return project


def test_its_tasks_keep_their_names(demo):
    listed = {line.split()[0] for line in demo.doit("list", "--all").splitlines() if line.strip()}
    names = """
        probe:dog decode:dog polygons:dog mask:dog:f012 mesh:dog:f062 handles:dog:f062 limbs:dog
        weights:dog:f062 heat:dog:f062 puppet:dog:f062 measure:person:f000 fit:dog:stroll
        overlay:dog:stroll spine:dog validate:person preview:dog clips:dog grid:dog cast:dog
        scenery lettering card perform perform:000 cue:015 render:015 footfalls sound film proof
    """
    assert not lacks(listed, names)


def test_every_frame_is_rigged_facing_as_it_was_told(demo):
    facings = {"right": (0, 62, 66, 69, 72), "front": (75, 78, 81), "left": (83, 86, 90)}
    for facing, frames in facings.items():
        for frame in frames:
            handles = demo.json(f"build/dog/f{frame:03}/handles.json")
            assert (handles.get("facing"), handles.get("facing_confidence")) == (facing, 1), frame


def test_a_still_shows_the_dog_on_the_porch(demo):
    still = demo.picture(f"build/stills/{TURNING}.png")
    assert still.shape == (720, 1280, 3)
    boards = still[400:650, 350:750]
    fur = boards[..., 0] > 1.8 * boards[..., 2] + 10
    assert fur.mean() > 0.02
