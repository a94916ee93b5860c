"""Scores in a test's project, and in one of an unbuilt dog where they are only planned."""

from pathlib import Path

import numpy as np
from foundrig.pipeline.project import Footage, Project, Subject
from foundrig.pipeline.settings import Pipeline
from foundrig.plumbing.video import read_frames
from foundrig.settings.document import read_document

PIPELINE = """\
subjects:
  dog:
    source: dog.mp4
    props: {hat: {image: hat.png, bone: head}}
    skins: {grey: {saturation: 0}}
film: {score: score.yaml}
"""


def write(project, text):
    (project.root / "archive/score.yaml").write_text(text, encoding="utf-8")


def film_of(project):
    return np.array(list(read_frames(project.root / "build/film.mp4"))).astype(int)


def planned(score, *requested):
    """Write the score in the working folder, and return its project."""
    Path("pipeline.yaml").write_text(PIPELINE, encoding="utf-8")
    Path("score.yaml").write_bytes(score.encode())
    document = read_document(Path("pipeline.yaml"))
    pipeline = document.parse(Pipeline)
    dog = Subject("dog", pipeline.subjects["dog"], Footage(9, 64, 64, 24), (0, 5), (0, 5))
    return Project(pipeline, document, {"dog": dog}, requested)
