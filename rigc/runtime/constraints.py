"""Reading the constraints that are in force, and choosing those that matter to some bones."""

from collections.abc import Callable, Iterable, Sequence

from ..kinds import BOOLEAN, NUMBER, TEXT, choice
from ..node import Node
from ..spine import CONSTRAINT_TYPES, MAX_ITEMS
from .bones import Tree
from .ik import Ik
from .physics import Physics
from .rail import Rail
from .slider import Slider
from .slots import Slot
from .transform import Transform

Constraint = Ik | Transform | Physics | Rail | Slider


def read_constraints(
    root: Node, tree: Tree, slots: list[Slot], skin: Node
) -> dict[Constraint, bool]:
    """Return the constraints in order, each with whether it is in force under this skin."""
    for kind in CONSTRAINT_TYPES:
        if root.data.get(kind):
            raise root.error(
                "this is Spine 4.2's place for constraints, and 4.3 would drop them. "
                "Export the skeleton from Spine 4.3.",
                kind,
            )
    reference_scale = root.child("skeleton").get("referenceScale", NUMBER, 100.0)
    readers: dict[str, Callable[[Node], Constraint]] = {
        "ik": lambda node: Ik(node, tree),
        "transform": lambda node: Transform(node, tree),
        "path": lambda node: Rail(node, tree, slots),
        "physics": lambda node: Physics(node, tree, reference_scale),
        "slider": lambda node: Slider(node, tree, root.child("animations").data),
    }
    found: dict[Constraint, bool] = {}
    for node in root.items("constraints", at_most=MAX_ITEMS):
        kind, name = node.need("type", choice(CONSTRAINT_TYPES)), node.need("name", TEXT)
        worn = not node.get("skin", BOOLEAN, False) or name in skin.array(kind)
        constraint = readers[kind](node)
        found[constraint] = worn and constraint.source not in tree.inactive
    return found


def affecting(
    bones: Iterable[int], constraints: Sequence[Constraint], tree: Tree
) -> tuple[Constraint, ...]:
    """Return, in order, the constraints without which these bones would be somewhere else."""
    needed, kept = tree.lineage(bones, set()), []
    for constraint in reversed(constraints):
        if isinstance(constraint, Rail | Slider):  # these read or move whatever is keyed
            return tuple(constraints)
        if not needed.isdisjoint(constraint.bones):
            kept.append(constraint)
            tree.lineage((constraint.source, *constraint.bones), needed)
    return tuple(reversed(kept))
