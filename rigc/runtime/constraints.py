"""Reading the constraints that are in force, and choosing those that matter to some bones."""

from collections.abc import Iterable, Sequence

from ..errors import show
from ..kinds import BOOLEAN, NUMBER, TEXT, choice
from ..node import Node
from ..spine import CONSTRAINT_TYPES, MAX_ITEMS, PLAYED_CONSTRAINTS
from .bones import Tree
from .ik import Ik
from .physics import Physics
from .transform import Transform

Constraint = Ik | Transform | Physics


def read_constraints(root: Node, tree: Tree, skin: Node) -> dict[Constraint, bool]:
    """Return the constraints in order, each with whether it is in force under this skin."""
    for kind in CONSTRAINT_TYPES:
        if root.data.get(kind):
            raise root.error(
                "this is Spine 4.2's place for constraints, and 4.3 would drop them. "
                "Export the skeleton from Spine 4.3.",
                kind,
            )
    reference_scale = root.child("skeleton").get("referenceScale", NUMBER, 100.0)
    found: dict[Constraint, bool] = {}
    for node in root.items("constraints", at_most=MAX_ITEMS):
        kind, name = node.need("type", choice(CONSTRAINT_TYPES)), node.need("name", TEXT)
        worn = not node.get("skin", BOOLEAN, False) or name in skin.array(kind)
        if kind in PLAYED_CONSTRAINTS:
            constraint = _read(kind, node, tree, reference_scale)
            found[constraint] = worn and constraint.source not in tree.inactive
        elif worn:
            raise node.error(
                f"{show(name)} is a {kind} constraint, which rigc does not play. "
                "Bake it into bone keys, or watch it with `rigc preview`."
            )
    return found


def _read(kind: str, node: Node, tree: Tree, reference_scale: float) -> Constraint:
    if kind == "physics":
        return Physics(node, tree, reference_scale)
    return Ik(node, tree) if kind == "ik" else Transform(node, tree)


def affecting(
    bones: Iterable[int], constraints: Sequence[Constraint], tree: Tree
) -> tuple[Constraint, ...]:
    """Return, in order, the constraints without which these bones would be somewhere else."""
    needed, kept = tree.lineage(bones, set()), []
    for constraint in reversed(constraints):
        if not needed.isdisjoint(constraint.bones):
            kept.append(constraint)
            tree.lineage((constraint.source, *constraint.bones), needed)
    return tuple(reversed(kept))
