import pytest

from tests.oracle.guided_rigs import GuidedRig
from tests.oracle.random_rigs import write_random_rig, write_rig
from tests.oracle.spine_core import largest_gap, largest_gaps

pytestmark = pytest.mark.usefixtures("spine_packages")


def test_spineboy(data):
    assert largest_gap(data / "spineboy/export/spineboy-pro.json") < 0.05


@pytest.mark.parametrize(
    ("first", "physics", "skin", "fps", "tolerance"),
    [
        (0, False, "other", 30, 0.01),
        (50, False, None, 13, 0.01),
        (100, True, "other", 24, 0.5),
        (150, True, None, 60, 0.5),
    ],
)
def test_random_rigs(tmp_path, first, physics, skin, fps, tolerance):
    rigs = [write_random_rig(tmp_path / str(i), i, physics) for i in range(first, first + 40)]
    gaps = largest_gaps(rigs, fps, physics, skin)
    assert [rig.name for rig, gap in zip(rigs, gaps, strict=True) if not gap < tolerance] == []


@pytest.mark.parametrize("kinds", [["path"], ["slider"], ["path", "slider", "slider"]])
def test_random_paths_and_sliders(tmp_path, kinds):
    rigs = [write_rig(tmp_path / str(seed), GuidedRig(seed, kinds)) for seed in range(40)]
    gaps = largest_gaps(rigs, fps=7, skin="other")
    assert {rig.name: gap for rig, gap in zip(rigs, gaps, strict=True) if not gap < 0.02} == {}
