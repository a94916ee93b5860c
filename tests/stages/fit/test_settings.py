import pytest
from foundrig.fit.settings import FitSettings
from pydantic import ValidationError


@pytest.mark.parametrize(
    ("rig", "frames"), [("auto", ()), (" Auto ", ()), (0, (0,)), ("f010", (10,)), ("010", (10,))]
)
def test_rig_is_a_frame_or_auto(rig, frames):
    assert FitSettings(rig=rig, frames="3-5").frames_to_rig() == frames


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({}, "two frames or more"),
        ({"frames": 7}, "two frames or more"),
        ({"frames": "0-2000"}, "limit of 2,000"),
        ({"frames": "0-9", "rig": "best"}, "a frame number, or auto"),
        ({"from": "dog"}, "SUBJECT/FIT"),
        ({"from": "dog/trot", "loop": True}, "Set that on dog/trot"),
    ],
)
def test_mistakes_say_what_to_write(settings, complaint):
    with pytest.raises(ValidationError, match=complaint):
        FitSettings.model_validate(settings)
