import numpy as np
import pytest
from foundrig.decode.source import read_pictures
from foundrig.pipeline.settings import SubjectSettings
from foundrig.plumbing.errors import InputError
from foundrig.plumbing.paths import View
from foundrig.studio import footage

from tests.media import write_video


def test_scrubbing_in_any_order_gives_the_frames_that_the_build_decodes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(footage, "KEPT_BYTES", 5 * 32 * 32 * 3)
    write_video(tmp_path / "a.mp4", [np.full((32, 32, 3), 3 * n, np.uint8) for n in range(80)])
    settings = SubjectSettings(source="a.mp4")
    decoded = dict(read_pictures(settings.source))
    with pytest.raises(InputError, match="has no frame 80"):
        footage.frame_picture(View("a", 80), settings)
    for frame in (40, 41, 45, 44, 39, 0, 79, 10):
        assert np.array_equal(footage.frame_picture(View("a", frame), settings), decoded[frame])
