"""A body plan: the chains that a kind of body has, and how it moves. It imports no numerics."""

from functools import cached_property
from typing import Self

from pydantic import Field, field_validator, model_validator

from .chains import Chain, ChainEntry, spell_out
from .data import Data, Misplaced, Word, known_version
from .moves import Gait, Move, PoseSettings

VERSION = 1
MAX_CHAINS = 24
MAX_BONES = 96
MAX_MOVES = 64
TRUNK_LAYER = "body"
# The emitted skeleton has bones and slots of its own.
RESERVED_BONES, RESERVED_ENDINGS = ("view",), ("_skin", "_target")
RESERVED_SLOTS = (TRUNK_LAYER, "floor")


class BodyPlan(Data):
    version: int
    name: Word
    upright: bool = False  # its trunk stands on end, as a person's does
    entries: dict[Word, ChainEntry] = Field(alias="chains", min_length=1, max_length=MAX_CHAINS)
    height: float = Field(0.8, gt=0, le=100)  # metres: the size that its clips are timed for
    poses: dict[Word, PoseSettings] = Field(default_factory=dict, max_length=MAX_MOVES)
    clips: dict[Word, Move] = Field(default_factory=dict, max_length=MAX_MOVES)

    @cached_property
    def chains(self) -> dict[str, Chain]:
        """By name, with pairs spelt out: the trunk first, and parents before children."""
        spelt = (chain for name, entry in self.entries.items() for chain in spell_out(name, entry))
        return {chain.name: chain for chain in spelt}

    @cached_property
    def joints(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(j for chain in self.chains.values() for j in chain.joints))

    @property
    def trunk(self) -> Chain:
        return next(iter(self.chains.values()))

    @cached_property
    def limbs(self) -> tuple[str, ...]:
        """The chains that a frame may lack: all but the trunk, the neck and the head."""
        return tuple(n for n, c in self.chains.items() if c.role not in ("trunk", "neck", "head"))

    @property
    def gaits(self) -> dict[str, Gait]:
        return {name: move.gait for name, move in self.clips.items() if move.gait}

    @cached_property
    def limb_groups(self) -> tuple[str, ...]:
        """The keys by which a pose can address legs and arms."""
        return tuple(dict.fromkeys(g for c in self.with_role("leg", "arm") for g in c.groups))

    @property
    def open(self) -> bool:
        """Whether it is a bare trunk, to which each frame adds the branches of its outline."""
        return len(self.entries) == 1 and len(self.trunk.segments) == 1

    def with_role(self, *roles: str) -> list[Chain]:
        return [chain for chain in self.chains.values() if chain.role in roles]

    def to_json(self) -> dict[str, object]:
        """Return what `BodyPlan.model_validate` reads back."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    @field_validator("version")
    @classmethod
    def _known_version(cls, version: int) -> int:
        return known_version(version, VERSION)

    @model_validator(mode="after")
    def _is_one_tree(self) -> Self:
        bones: list[str] = []
        names: set[str] = set()
        for name, entry in self.entries.items():
            _check_place(name, entry, bones)
            for chain in spell_out(name, entry):
                if chain.name in names or (bones and chain.name in RESERVED_SLOTS):
                    raise Misplaced(f'the name "{chain.name}" is taken. Rename it', "chains", name)
                names.add(chain.name)
                _add_bones(chain, bones)
        if max(len(names) / MAX_CHAINS, len(bones) / MAX_BONES) > 1:
            raise Misplaced(
                f"there are {len(names)} chains and {len(bones)} bones, with pairs counted twice. "
                f"The limits are {MAX_CHAINS} and {MAX_BONES}. Remove some",
                "chains",
            )
        return self

    @model_validator(mode="after")
    def _moves_name_its_limbs(self) -> Self:
        legs = [leg.name for leg in self.with_role("leg")]
        for name, gait in self.gaits.items():
            if any(
                times and sorted(times) != sorted(legs) for times in (gait.footfalls, gait.paced)
            ):
                complaint = (
                    f"give one phase for each leg, and no other: {', '.join(legs) or 'none'}"
                )
                raise Misplaced(complaint, "clips", name, "gait", "footfalls")
        poses = [(("poses", name), pose) for name, pose in self.poses.items()]
        poses += [(("clips", n), pose) for n, move in self.clips.items() for pose in move.poses()]
        for place, pose in poses:
            for _, limb in pose.limbs():
                if limb not in self.limb_groups:
                    known = ", ".join(self.limb_groups) or "none"
                    raise Misplaced(f'there is no limb "{limb}". Write one of: {known}', *place)
        return self


def _check_place(name: str, entry: ChainEntry, earlier: list[str]) -> None:
    if not earlier and (entry.role != "trunk" or entry.pair or entry.attach):
        complaint = "the first chain is the trunk. Give it role: trunk, and no pair or attach"
    elif earlier and entry.role == "trunk":
        complaint = "a body has one trunk. Add these segments to the first, or change the role"
    elif earlier and entry.attach not in earlier:
        known = ", ".join(earlier[:30])
        complaint = f"attach must name a bone of an earlier chain. Write one of: {known}"
    elif entry.role == "leg" and len(entry.segments) < 3:
        complaint = "a leg needs three segments or more, of which the last is the foot. Add one"
    elif entry.role == "leg" and not all(each.points for each in entry.segments[1:-1]):
        complaint = (
            "each joint between a leg's top and its ankle bends one way. "
            "Give those segments points: forward or points: back"
        )
    elif entry.segments[0].optional:
        complaint = "a chain's first segment cannot be optional. Remove that key"
    else:
        return
    raise Misplaced(complaint, "chains", name, "attach")


def _add_bones(chain: Chain, bones: list[str]) -> None:
    for index, joint in enumerate(chain.joints):
        if joint in chain.joints[:index]:
            complaint = f'the joint "{joint}" comes twice in this chain. Rename one'
            raise Misplaced(complaint, "chains", chain.pair, "segments", index)
    named = [segment.bone for segment in chain.segments] + [chain.tip] * chain.tip_handle
    for index, bone in enumerate(named):
        if bone in (*bones, *RESERVED_BONES) or bone.endswith(RESERVED_ENDINGS):
            complaint = f'the bone name "{bone}" is taken. Rename it'
            raise Misplaced(complaint, "chains", chain.pair, "segments", index)
        bones.append(bone)
