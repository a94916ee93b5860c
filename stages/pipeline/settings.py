"""The shape of pipeline.yaml. Each stage defines its own part."""

from pydantic import Field, field_validator

from ..bodies import DEFAULT
from ..clips.settings import ClipOutputs
from ..export.settings import Exports
from ..film.settings import FilmSettings
from ..fit.settings import FitSettings
from ..handles.settings import JointModel, Override
from ..layers.settings import LayerSettings
from ..mask.settings import MaskSettings
from ..mesh.settings import MeshSettings
from ..model.data import known_version
from ..poses.settings import ClipSettings, Manner
from ..settings.model import (
    Body,
    Facing,
    Frame,
    Frames,
    Model,
    Name,
    UserPath,
    distinct_frames,
    distinct_names,
)
from ..spine.settings import MAX_PROPS, MAX_SKINS, Prop, Skin

VERSION = 1


class SubjectSettings(Manner):
    source: UserPath
    layered: bool | None = None  # by default a PSD, ORA or KRA is, and a folder is not
    frames: Frames | None = None
    fps: float | None = Field(None, gt=0, le=1000)
    credit: str = ""
    body: Body = DEFAULT
    facing: Facing = "auto"
    mask: MaskSettings = MaskSettings()
    layers: LayerSettings = LayerSettings()
    mesh: MeshSettings = MeshSettings()
    overrides: dict[Frame, Override] = Field(default_factory=dict)
    fit: dict[Name, FitSettings] = Field(default_factory=dict)
    export: Exports = Exports()
    clips: dict[Name, ClipSettings] = Field(default_factory=dict)
    props: dict[Name, Prop] = Field(default_factory=dict, max_length=MAX_PROPS)
    skins: dict[Name, Skin] = Field(default_factory=dict, max_length=MAX_SKINS)
    outputs: ClipOutputs = ClipOutputs()

    _frames = field_validator("overrides", mode="before")(distinct_frames)
    _names = field_validator("fit", "clips", "props", "skins", mode="before")(distinct_names)


class Pipeline(Model):
    version: int = VERSION
    strict: bool = False
    joint_model: JointModel = "auto"
    subjects: dict[Name, SubjectSettings] = Field(min_length=1)
    film: FilmSettings | None = None

    _names = field_validator("subjects", mode="before")(distinct_names)

    @field_validator("version")
    @classmethod
    def _known_version(cls, version: int) -> int:
        return known_version(version, VERSION)
