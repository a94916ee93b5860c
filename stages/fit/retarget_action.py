"""Write another subject's fit as this subject's motion."""

from ..plumbing.files import write_json
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from .clip import read_clip
from .keys import key_clip
from .retarget import retarget
from .settings import FitJob
from .stored import read_view, write_motion


def write_retarget(job: Job[FitJob]) -> None:
    fit = job.settings.fit
    frame, puppet = read_view(job.input("view"))
    _, lender = read_view(job.input("lent_view"))
    clip = retarget(read_clip(job.input("lent")), lender, puppet, frame_label(frame))
    keyed = key_clip(puppet, clip, root_motion=fit.travels(clip.loop))
    write_motion(job.output("motion"), clip, keyed.animation)
    report = {
        "fps": round((len(clip.times) - 1) / clip.duration, 3),
        "view": clip.view,
        "from": "/".join(fit.source or ()),
    }
    write_json(job.output("report"), report | keyed.summary(clip) | {"frames": []})
    lent = {leg.name for leg in lender.legs}
    if idle := [leg.name for leg in puppet.legs if leg.name not in lent]:
        job.warn(f"{report['from']} has no {' or '.join(idle)}, which will stand still.")
