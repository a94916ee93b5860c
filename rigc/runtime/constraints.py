"""Reading the constraints that are in force, and choosing those that matter to some bones."""

from collections.abc import Iterable, Sequence

from ..errors import show
from .bones import Tree
from .fields import Fields
from .ik import Ik
from .physics import Physics
from .transform import Transform

MAX_CONSTRAINTS = 65_536
PLAYED = ("ik", "transform", "physics")
NOT_PLAYED = ("path", "slider")

Constraint = Ik | Transform | Physics


def read_constraints(root: Fields, tree: Tree, skin: Fields) -> dict[Constraint, bool]:
    """Return the constraints in order, each with whether it is in force under this skin."""
    for kind in (*PLAYED, *NOT_PLAYED):
        if root.data.get(kind):
            root.refuse(
                "this is Spine 4.2's place for constraints, and 4.3 would drop them. "
                "Export the skeleton from Spine 4.3.",
                kind,
            )
    if len(root.array("constraints")) > MAX_CONSTRAINTS:
        root.refuse(f"the limit is {MAX_CONSTRAINTS:,} entries.", "constraints")
    reference_scale = root.child("skeleton").number("referenceScale", 100.0)
    found: dict[Constraint, bool] = {}
    for fields in root.children("constraints"):
        kind, name = fields.choice("type", (*PLAYED, *NOT_PLAYED)), fields.text("name")
        worn = not fields.flag("skin") or name in skin.array(kind)
        if kind in PLAYED:
            constraint = _read(kind, fields, tree, reference_scale)
            found[constraint] = worn and constraint.source not in tree.inactive
        elif worn:
            fields.refuse(
                f"{show(name)} is a {kind} constraint, which rigc does not play. "
                "Bake it into bone keys, or watch it with `rigc preview`."
            )
    return found


def _read(kind: str, fields: Fields, tree: Tree, reference_scale: float) -> Constraint:
    if kind == "physics":
        return Physics(fields, tree, reference_scale)
    return Ik(fields, tree) if kind == "ik" else Transform(fields, tree)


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
