"""The shape of pipeline.yaml. Each stage defines its own part."""

from typing import Literal

from pydantic import Field

from ..clips.settings import ClipOutputs
from ..film.settings import FilmSettings
from ..fit.settings import FitSettings
from ..handles.settings import Override
from ..mask.settings import MaskSettings
from ..mesh.settings import MeshSettings
from ..poses.settings import ClipSettings
from ..puppet.settings import ExportSettings
from .model import Body, Facing, Frame, Frames, Model, Name, UserPath


class SubjectSettings(Model):
    source: UserPath
    frames: Frames | None = None
    fps: float | None = Field(None, gt=0, le=1000)
    credit: str = ""
    body: Body = "quadruped"
    facing: Facing = "auto"
    mask: MaskSettings = MaskSettings()
    mesh: MeshSettings = MeshSettings()
    overrides: dict[Frame, Override] = Field(default_factory=dict)
    fit: dict[Name, FitSettings] = Field(default_factory=dict)
    export: ExportSettings = ExportSettings()
    clips: dict[Name, ClipSettings] = Field(default_factory=dict)
    outputs: ClipOutputs = ClipOutputs()


class Pipeline(Model):
    version: Literal[1] = 1
    strict: bool = False
    subjects: dict[Name, SubjectSettings] = Field(min_length=1)
    film: FilmSettings | None = None
