"""Stop at a clip that names what the subject's body plan lacks, before any work is done."""

from collections.abc import Iterator

from ..bodies import BUILT_IN
from ..model.moves import PoseSettings
from ..model.plan import BodyPlan
from ..pipeline.project import Project, Subject
from ..poses.settings import ClipSettings
from ..settings.document import Location, suggest
from ..settings.plans import read_plan


def check_clips(project: Project, subject: Subject) -> None:
    """Raise InputError, with its line, for the first mistake in the subject's clips."""
    for name, clip in subject.settings.clips.items():
        for place, complaint in _complaints(name, clip, subject.plan):
            raise project.document.error(
                ("subjects", subject.name, "clips", name, *place), complaint
            )


def limb_complaints(pose: PoseSettings, plan: BodyPlan) -> Iterator[tuple[Location, str]]:
    """Yield each misspelt limb in a pose. Another body's limb is no mistake: poses are shared."""
    for channel, limb in pose.limbs():
        known = (each.limb_groups for each in (plan, *map(read_plan, BUILT_IN)))
        if limb not in plan.limb_groups and not any(limb in groups for groups in known):
            yield (channel, limb), f'there is no limb "{limb}". {suggest(limb, plan.limb_groups)}'


def _complaints(name: str, clip: ClipSettings, plan: BodyPlan) -> Iterator[tuple[Location, str]]:
    for index, key in enumerate(clip.keys):
        for place, complaint in limb_complaints(key, plan):
            yield ("keys", index, *place), complaint
    if clip.bvh and not (plan.upright and plan.with_role("leg", "arm")):
        yield ("bvh",), f"BVH holds a person's motion, and this is a {plan.name}. Use it on a biped"
    if (base := clip.built_on(name)) is None:
        return
    if base not in plan.clips and clip.base:
        yield ("from",), f'a {plan.name} has no clip "{base}". {suggest(base, plan.clips)}'
    elif base not in plan.clips:
        complaint = (
            "a clip needs either keys, such as [{at: 0}, {at: 1, neck: 20}], or one of from, bvh "
            "and motion, or the name of a built-in clip to tune. "
        )
        yield (), complaint + suggest(base, plan.clips)
    elif "stride" in clip.tuning and base not in plan.gaits:
        yield ("stride",), f"{base} takes no steps. Remove stride, or tune a gait: {_list(plan)}"
    elif clip.pace and not (base in plan.gaits and plan.gaits[base].paced):
        yield ("pace",), f"{base} has no pace. Remove it, or set it on a quadruped's trot"


def _list(plan: BodyPlan) -> str:
    return ", ".join(plan.gaits) or "this body has none"
