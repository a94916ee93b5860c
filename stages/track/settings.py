"""What the tracking steps are told."""

from ..mask.prompts import SamSettings
from ..settings.model import Model

DETECTOR = "facebook/detr-resnet-50"
# A hub name alone means its latest commit, which its owner may change.
REVISIONS = {
    "facebook/sam2.1-hiera-tiny": "de431c4043854a71d8101e17995dfe596bf101a5",
    DETECTOR: "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
}


def revision_of(sam: SamSettings) -> str:
    """Return the commit that the model is pinned to, or else the hub's default branch."""
    return REVISIONS.get(sam.model, "main")


class TrackSettings(Model):
    subject: str
    sam: SamSettings
    frames: tuple[int, ...]
    width: int
    height: int


class GridSettings(Model):
    frame: int
