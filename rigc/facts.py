"""What the specs promise beyond the skeleton: the compiler gathers it, the assertions read it."""

from dataclasses import dataclass, field

AttachmentKey = tuple[str, str, str]  # skin, slot, placeholder


@dataclass(frozen=True)
class Detached:
    bone: str
    not_under: str
    why: str


@dataclass
class Facts:
    slot_order: list[str] = field(default_factory=list)
    durations: dict[str, float] = field(default_factory=dict)
    raw_curves: set[str] = field(default_factory=set)  # animations with hand-written handles
    mesh_kinds: dict[AttachmentKey, str] = field(default_factory=dict)  # authored, ring, ribbon
    mesh_slots: int | None = None
    mesh_triangles: int | None = None
    axis_bone: str | None = None
    axis: tuple[float, float] = (1, 0)  # a unit vector, y up
    mass_bone: str | None = None
    detached: list[Detached] = field(default_factory=list)
    contact_depth: float | None = None
    cap_containment_ceiling: float | None = None
