"""Which of the kinds of body that the joint model knows a plan is."""

from ..landmarks.names import BODIES
from ..model.plan import BodyPlan
from ..settings.plans import read_plan


def kind_of(plan: BodyPlan) -> str | None:
    """Return the built-in body that has the same trunk and the same legs and fins, if any."""
    return next((body for body in BODIES if _marks(read_plan(body)) == _marks(plan)), None)


def _marks(plan: BodyPlan) -> set[str]:
    limbs = plan.with_role("leg") or plan.with_role("fin")
    return {plan.trunk.joints[0], plan.trunk.tip, *(chain.tip for chain in limbs)}
