"""A person's corrections to one frame."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from ..model.plan import BodyPlan
from ..settings.model import (
    AnyCase,
    Facing,
    Model,
    Name,
    Point,
    UserPath,
    distinct_names,
    portable_path,
)

MAX_ADDED_HANDLES = 32
MAX_POINTS = 200
MAX_GAP = 8  # frames: over a longer gap, legs may have passed each other any number of times

Label = Annotated[str, AnyCase]
Line = Annotated[tuple[Point, ...], Field(min_length=2, max_length=MAX_POINTS)]


def _joint_model(value: object) -> object:
    word = value.strip().lower() if isinstance(value, str) else None
    return word if word in ("auto", "outline") else portable_path(value)


JointModel = Annotated[Literal["auto", "outline"] | Path, BeforeValidator(_joint_model)]


class AddedHandle(Model):
    point: Point | None = None
    bone: tuple[Point, Point] | None = None
    cage: tuple[Point, ...] | None = Field(None, min_length=3, max_length=MAX_POINTS)
    parent: str | None = None

    @property
    def kind(self) -> Literal["point", "bone", "cage"]:
        return "cage" if self.cage else "bone" if self.bone else "point"

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(shape is not None for shape in (self.point, self.bone, self.cage)) != 1:
            raise ValueError("a handle has one shape. Give one of point, bone and cage")
        if self.bone and self.bone[0] == self.bone[1]:
            raise ValueError("this bone starts where it ends. Move one end, or make it a point")
        return self


class HeldRegion(Model):
    """Part of the picture that moves rigidly with one bone."""

    bone: Name
    polygon: tuple[Point, ...] | None = Field(None, min_length=3, max_length=MAX_POINTS)
    file: UserPath | None = None

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if (self.polygon is None) == (self.file is None):
            raise ValueError("a held region has one shape. Give either polygon or file")
        return self


_CORNERS = TypeAdapter(Annotated[tuple[Point, ...], Field(min_length=3, max_length=MAX_POINTS)])
_FILE = TypeAdapter(UserPath)


def _polygon_or_file(value: object) -> object:
    try:
        return (_FILE if isinstance(value, str | Path) else _CORNERS).validate_python(value)
    except ValidationError:
        raise ValueError(
            f"a region is a polygon of 3 to {MAX_POINTS} corners, or a painted file. "
            "Write [[10, 20], [40, 20], [25, 90]] or archive/leg.png"
        ) from None


class LayerOverride(Model):
    """What a person says of one layer."""

    region: Annotated[tuple[Point, ...] | Path, BeforeValidator(_polygon_or_file)] | None = None
    depth: float | None = Field(None, ge=-100, le=100)
    image: UserPath | None = None

    @property
    def files(self) -> dict[str, Path]:
        given = {"region": self.region, "image": self.image}
        return {key: value for key, value in given.items() if isinstance(value, Path)}


class Override(Model):
    facing: Facing | None = None
    joints: dict[Label, Point] = Field(default_factory=dict, max_length=MAX_POINTS)
    near: tuple[Point, ...] = Field((), max_length=MAX_POINTS)
    far: tuple[Point, ...] = Field((), max_length=MAX_POINTS)
    absent: tuple[Label, ...] = ()
    cuts: tuple[Line, ...] = Field((), max_length=MAX_POINTS)
    handles: dict[Name, AddedHandle] = Field(default_factory=dict, max_length=MAX_ADDED_HANDLES)
    hold: tuple[HeldRegion, ...] = Field((), max_length=MAX_POINTS)
    layers: dict[Label, LayerOverride] = Field(default_factory=dict, max_length=MAX_POINTS)
    art: UserPath | None = None

    _names = field_validator("joints", "handles", "layers", mode="before")(distinct_names)

    @field_validator("near", "far", mode="before")
    @classmethod
    def _one_point_or_several(cls, value: object) -> object:
        return [value] if _nesting(value) == 1 else value

    @field_validator("cuts", mode="before")
    @classmethod
    def _one_line_or_several(cls, value: object) -> object:
        return [value] if _nesting(value) == 2 else value

    @field_validator("hold", mode="before")
    @classmethod
    def _one_region_or_several(cls, value: object) -> object:
        return [value] if isinstance(value, dict) else value

    @field_validator("absent", mode="before")
    @classmethod
    def _one_name_or_several(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value


class SequenceSettings(Model):
    frames: tuple[int, ...]


def _nesting(value: object) -> int:
    return 1 + _nesting(value[0]) if isinstance(value, list | tuple) and value else 0


class JointSettings(Model):
    """All that the search for one frame's joints depends on."""

    plan: BodyPlan
    facing: Facing
    override: Override
    place: str  # where this frame's override goes in pipeline.yaml, for messages
    folder: Path | None  # of the joint model, if it is a local one


class HandleSettings(Model):
    added: dict[str, AddedHandle]
    place: str


class ModelSettings(Model):
    folder: Path | None
