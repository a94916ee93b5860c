"""Where the build's files are, relative to the project."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

BUILD = Path("build")
PROOF = Path("proof")
KEPT = BUILD / "kept"  # for files that stood in the build's way and were not its own
# These lie in build/ beside the subjects' folders, so no subject can be named after them.
RESERVED_NAMES = ("film", "stills", "film.mp4", "trace.json", "assets.json", "model.json")


def frame_label(frame: int) -> str:
    return f"f{frame:03d}"


@dataclass(frozen=True)
class View:
    """One frame of one subject."""

    subject: str
    frame: int

    @property
    def label(self) -> str:
        return frame_label(self.frame)

    def task(self, stage: str) -> str:
        return f"{stage}:{self.subject}:{self.label}"

    @cached_property
    def folder(self) -> Path:
        return BUILD / self.subject / self.label

    @cached_property
    def picture_path(self) -> Path:
        return self.folder / "frame.png"

    @cached_property
    def mask_path(self) -> Path:
        return self.folder / "mask.png"

    @cached_property
    def layers_path(self) -> Path:
        return self.folder / "layers"

    @cached_property
    def mesh_path(self) -> Path:
        return self.folder / "mesh.npz"

    @cached_property
    def joints_path(self) -> Path:
        return self.folder / "joints.json"

    @cached_property
    def handles_path(self) -> Path:
        return self.folder / "handles.json"

    @cached_property
    def renames_path(self) -> Path:
        return self.folder / "renames.json"

    @cached_property
    def weights_path(self) -> Path:
        return self.folder / "weights.npz"

    @cached_property
    def puppet_path(self) -> Path:
        return self.folder / "puppet.npz"

    @cached_property
    def plate_path(self) -> Path:
        return self.folder / "plate.png"

    @cached_property
    def survey_path(self) -> Path:
        return self.folder / "survey.json"

    @cached_property
    def heat_path(self) -> Path:
        return PROOF / f"heat_{self.subject}_{self.label}.png"
