"""A project of one unbuilt dog, in which scores are read and planned."""

from pathlib import Path

from foundrig.pipeline.project import Footage, Project, Subject
from foundrig.pipeline.settings import Pipeline
from foundrig.settings.document import read_document

PIPELINE = """\
subjects:
  dog:
    source: dog.mp4
    props: {hat: {image: hat.png, bone: head}}
    skins: {grey: {saturation: 0}}
film: {score: score.yaml}
"""


def planned(score, *requested):
    """Write the score in the working folder, and return its project."""
    Path("pipeline.yaml").write_text(PIPELINE, encoding="utf-8")
    Path("score.yaml").write_bytes(score.encode())
    document = read_document(Path("pipeline.yaml"))
    pipeline = document.parse(Pipeline)
    dog = Subject("dog", pipeline.subjects["dog"], Footage(9, 64, 64, 24), (0, 5), (0, 5))
    return Project(pipeline, document, {"dog": dog}, requested)
