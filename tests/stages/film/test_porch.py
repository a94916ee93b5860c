from tests.porch import demo_porch, figures


def test_the_demo_meets_its_targets(tmp_path):
    project = demo_porch(tmp_path, size="320x180")
    project.doit("film")
    found = figures(project)
    assert found["frames"] == 768
    assert found["beats not seen"] == found["absences"] == found["clipped samples"] == 0
    assert found["worst onset, frames"] <= 2
    assert found["swaps"] == 22 and found["worst swap jump"] <= 0.15
    assert found["soft voice under the calls, dB"] >= 6
    assert found["least lead of a voice, s"] > 0
