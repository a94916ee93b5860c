"""A body's chains of bones, as a plan's file states them and with each pair spelt out."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from .data import AnyCase, Data, Misplaced, Word

MAX_SEGMENTS = 12
SIDES = ("near", "far")
JOINTED_ROLES = ("leg", "arm", "wing")  # these bend at their joints; the rest, in a curve

Role = Annotated[
    Literal["trunk", "neck", "head", "tail", "leg", "arm", "wing", "fin", "branch"], AnyCase
]
Degrees = Annotated[float, Field(ge=-180, le=180)]
Shape = Annotated[Literal["fold", "kneel", "limp", "reach", "hail", "guard"], AnyCase]
Shapes = dict[Shape, tuple[Annotated[float, Field(ge=-360, le=360)], ...]]


class Segment(Data):
    """One bone of a chain, and the joint that it starts at."""

    bone: Word
    joint: Word | None = None  # named after the bone, unless given
    share: float = Field(1, gt=0, le=1000)  # of the chain's length, against its other segments
    limits: tuple[Degrees, Degrees] = (-60, 60)  # from the picture; anticlockwise, facing right
    optional: bool = False  # left out of a short chain
    # A hinge. It points one way, and its angles are degrees of bend from straight.
    points: Annotated[Literal["forward", "back"], AnyCase] | None = None
    stand: tuple[Degrees, Degrees] = (8, 40)  # the bend of a standing limb lies in this range
    most: float = Field(150, gt=0, le=175)
    give: float = Field(1, ge=0, le=10)  # its share of the folding of a limb that bears weight
    swing: float = Field(1, ge=0, le=10)  # and of one that is lifted

    @model_validator(mode="after")
    def _ranges_rise(self) -> Self:
        if not self.limits[0] <= 0 <= self.limits[1]:
            raise ValueError("limits are turns from the picture, so they hold 0. Write [-30, 45]")
        if not 0 <= self.stand[0] <= self.stand[1] <= self.most:
            raise ValueError(f"stand is [least, most], between 0 and {self.most:g}. Write [8, 40]")
        return self

    @property
    def start(self) -> str:
        return self.joint or self.bone

    @property
    def bend(self) -> int:
        """+1 if bending turns the bone anticlockwise, facing right; -1 if clockwise; else 0."""
        return {"back": 1, "forward": -1, None: 0}[self.points]


class ChainEntry(Data):
    """A chain as a plan's file states it. A pair's names are endings: `top` is `front_near_top`."""

    role: Role
    pair: bool = False
    attach: Word | None = None  # the bone that it hangs from
    segments: tuple[Segment, ...] = Field(min_length=1, max_length=MAX_SEGMENTS)
    tip: Word  # the joint that it ends at
    tip_handle: bool = False  # a point handle of the tip's name sharpens the weights there
    girdle: Annotated[Literal["front", "hind"], AnyCase] = "hind"  # the end that a leg carries
    depth: float | None = Field(None, ge=-100, le=100)  # of its layer, before the trunk's at 0
    far_depth: float | None = Field(None, ge=-100, le=100)  # by default, as far behind
    # For the pose channels that lay a limb out: each segment's direction, facing right.
    shapes: Shapes = Field(default_factory=dict)
    head_on_shapes: Shapes = Field(default_factory=dict)  # of the limb on the picture's right

    @model_validator(mode="after")
    def _shapes_fit(self) -> Self:
        for key in ("shapes", "head_on_shapes"):
            for name, directions in getattr(self, key).items():
                if len(directions) != len(self.segments):
                    complaint = f"give one direction for each of the {len(self.segments)} segments"
                    raise Misplaced(complaint, key, name)
        return self


@dataclass(frozen=True)
class Chain:
    """One run of bones, under its full names."""

    name: str
    role: str
    pair: str  # the name that it shares with its twin, or else its own
    side: str | None  # near or far
    twin: str | None
    attach: str | None
    segments: tuple[Segment, ...]
    tip: str
    tip_handle: bool
    girdle: str
    depth: float | None  # None if it is drawn in the layer of the chain that it hangs from
    shapes: Shapes = field(compare=False)
    head_on_shapes: Shapes = field(compare=False)

    @property
    def joints(self) -> tuple[str, ...]:
        """From the body outwards."""
        return (*(segment.start for segment in self.segments), self.tip)

    @property
    def groups(self) -> tuple[str, ...]:
        """The keys by which a pose can address it."""
        return (self.name, self.pair, self.side, "all") if self.side else (self.name, "all")


def spell_out(name: str, entry: ChainEntry) -> list[Chain]:
    """Return an entry's one chain, or a pair's near chain and then its far one."""
    sides = zip(SIDES, reversed(SIDES), strict=True) if entry.pair else [(None, None)]
    return [_chain(name, entry, side, other) for side, other in sides]


def _chain(name: str, entry: ChainEntry, side: str | None, other: str | None) -> Chain:
    prefix, depth = f"{name}_{side}_" if side else "", entry.depth
    if side == "far" and depth is not None:
        depth = -depth if entry.far_depth is None else entry.far_depth
    return Chain(
        name=f"{name}_{side}" if side else name,
        role=entry.role,
        pair=name,
        side=side,
        twin=f"{name}_{other}" if other else None,
        attach=entry.attach,
        segments=tuple(
            each.model_copy(update={"bone": prefix + each.bone, "joint": prefix + each.start})
            for each in entry.segments
        ),
        tip=prefix + entry.tip,
        tip_handle=entry.tip_handle,
        girdle=entry.girdle,
        depth=depth,
        shapes=entry.shapes,
        head_on_shapes=entry.head_on_shapes,
    )
