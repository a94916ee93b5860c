"""Write another subject's gait as this subject's motion."""

from ..plumbing.files import read_json, write_json
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from ..settings.document import read_document
from .gait import CapturedGait
from .keys import key_motion
from .retarget import retarget
from .settings import FitJob
from .slip import slip_warnings
from .stored import read_view, write_motion


def write_retarget(job: Job[FitJob]) -> None:
    fit = job.settings.fit
    frame, character = read_view(job.input("view"))
    view, gait = frame_label(frame), _gait(job, character.plan.name)
    motion = retarget(gait, character)
    keyed = key_motion(view, character, motion, root_motion=fit.travels(motion.loop))
    write_motion(job.output("motion"), view, motion, keyed.animation)
    fps = round((len(motion.times) - 1) / motion.duration, 3)
    report = {"fps": fps, "view": view, "from": fit.source} | keyed.summary | {"frames": []}
    write_json(job.output("report"), report)
    job.warnings += slip_warnings(report)
    if idle := [leg.name for leg in character.skeleton.legs if leg.name not in gait.legs]:
        job.warn(f"{fit.source} has no {' or '.join(idle)}, which will stand still.")


def _gait(job: Job[FitJob], body: str) -> CapturedGait:
    if "lent" in job.inputs:
        return CapturedGait.model_validate(read_json(job.input("lent")))
    document = read_document(job.input("saved"))
    gait = document.parse(CapturedGait)
    if gait.body != body:
        raise document.error(
            ("body",),
            f"this is a {gait.body}'s gait, and {job.settings.place} lends it to a {body}, "
            "so they share no roles. Borrow from a subject with the same body.",
        )
    return gait
