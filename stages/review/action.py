"""Write a subject's review.json and review.png, and end the build's summary with its verdict."""

from itertools import chain
from typing import Any

from ..model.anatomy import Anatomy
from ..plumbing.files import read_json, read_png, write_json, write_png
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from .advice import describe_problem
from .doubts import doubtful_joints, missing_limbs
from .findings import GOOD, Finding
from .fringe import fringe
from .judge import clips_to_play, findings_of, problems_among, views_to_judge
from .playback import Instant, Playback
from .rest import Rest
from .settings import ReviewSettings, review_sheet_path
from .sheet import review_sheet

_MOST_RINGED = 16
_SAMPLES = 7


def write_review(job: Job[ReviewSettings]) -> None:
    settings, playback = job.settings, Playback(job.input("skeleton"))
    handles = dict(zip(map(frame_label, settings.frames), job.input_list("handles"), strict=True))
    pictures = dict(zip(handles, job.input_list("pictures"), strict=True))
    rests, doubts = {}, list[Finding]()
    for view in views_to_judge(playback):
        anatomy = Anatomy.from_json(read_json(handles[view]))
        rest = rests[view] = Rest(playback, view, anatomy.plan)
        doubts += missing_limbs(rest, _excused(anatomy, view, settings))
        doubts += doubtful_joints(rest, anatomy)
        doubts += fringe(rest, read_png(pictures[view], "RGBA"))
    found = problems_among(chain(findings_of(rests, settings.fits), doubts))
    problems = [describe_problem(each, rests[each.moment.view], settings) for each in found]
    verdict = found[0].verdict if found else GOOD
    write_json(job.output("review"), {"verdict": verdict, "problems": problems})
    sheet = review_sheet(found[:_MOST_RINGED], _samples(playback), playback.textures)
    write_png(job.output("sheet"), sheet)
    job.conclude(_conclusion(settings.subject, verdict, problems))


def _excused(anatomy: Anatomy, view: str, settings: ReviewSettings) -> set[str]:
    """A limb is not missing if the user leaves it out, or if a front view hides it."""
    hidden = {name for name, role in anatomy.roles.items() if role != "found"}
    merged = {name for name in hidden if anatomy.roles[name] == "merged"}
    behind = hidden if anatomy.facing == "front" and not anatomy.plan.upright else set()
    return {*settings.absent.get(view, ()), *behind, *(() if settings.complete_legs else merged)}


def _samples(playback: Playback) -> list[Instant]:
    clips = clips_to_play(playback)
    name = next((name for name, clip in clips.items() if clip["speed"]), next(iter(clips), None))
    setup = [playback.setup(playback.index["view"])]
    if name is None:
        return setup
    return list(playback.play(name, playback.times(name, _SAMPLES))) or setup


def _conclusion(subject: str, verdict: str, problems: list[dict[str, Any]]) -> str:
    if not problems:
        return f"Review: {subject} is good."
    state = "needs a check" if verdict == "check" else "is broken"
    others = f" and {len(problems) - 1} more" if len(problems) > 1 else ""
    return (
        f"Review: {subject} {state}. {problems[0]['sentence']}\n"
        f"  {problems[0]['fix']}\n"
        f"  See this{others} in {review_sheet_path(subject).as_posix()} and review.json."
    )
