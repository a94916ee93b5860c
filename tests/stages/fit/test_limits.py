from PIL import Image

from tests.projects import Project


def test_a_fit_that_would_last_too_long_is_refused_before_any_work(tmp_path):
    dog = {"source": "archive", "fps": 0.001, "fit": {"amble": {"frames": "0-5"}}}
    project = Project(tmp_path, {"subjects": {"dog": dog}})
    for frame in range(6):
        Image.new("RGB", (32, 32)).save(tmp_path / f"archive/{frame}.png")
    result = project.doit("fit", check=False)
    assert result.code == 3 and "pipeline.yaml, line" in result.output
    assert "5,000 s at 0.001 frames a second, and a fit may last 600 s" in result.output
    assert not (tmp_path / "build/dog/f000").exists()
