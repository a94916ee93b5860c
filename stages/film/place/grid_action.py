"""Draw one moment with the floor's grid over it."""

import numpy as np

from ...plumbing.step import Job
from ..camera import Pinhole
from ..cue import read_moments
from ..layout import excerpt_files
from ..render.action import drawn_still
from ..render.settings import RenderSettings
from .grid import ruled
from .stored import read_facts
from .viewpoint import Viewpoint


def write_ruled_still(job: Job[RenderSettings]) -> None:
    """In a dissolve, the grid is that of the shot that is coming in."""
    settings, form, frame = job.settings, job.settings.format, job.settings.frames[0]
    index = max(i for i, excerpt in enumerate(settings.excerpts) if frame in excerpt.frames)
    files = excerpt_files({key: job.input(key) for key in job.inputs}, index)
    numbers = read_moments(files["cue"])[frame - settings.excerpts[index].first].camera
    camera = Pinhole.aimed(numbers, [side * form.scale for side in form.size])
    facts = read_facts(files["place"]) if "place" in files else None
    view = Viewpoint(facts.numbers, facts.size) if facts else None
    image = ruled(np.array(drawn_still(job)), camera, np.array(numbers[3:6]), view)
    image.save(job.output("still"), compress_level=3)
