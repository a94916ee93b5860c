"""Declares `place`, which finds the floors of a film's real places, and the plates that it uses.

A floor rests on what a plate's survey finds, so a score that has one is resolved by that step,
and the steps after it read their timelines from its files.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..film.layout import WALKS_PATH, timeline_paths
from ..film.place.settings import PlaceSettings, ShotPlace, place_key
from ..film.score.defaults import usual_height
from ..film.score.model import Score
from ..film.score.shots import StagedShot
from ..pipeline.project import Project
from ..plumbing.paths import View
from ..plumbing.step import Step
from .casting import main_frame
from .plate import declared_plates, plate_complaint, plate_step
from .shot_checks import Mistakes, unknown
from .shots import ShotPlan


def plate_mistakes(shots: Sequence[StagedShot], score: Score, project: Project) -> Mistakes:
    for shot in shots:
        if name := shot.backdrop.plate:
            here = (*shot.origins["backdrop"].location, "backdrop")
            yield from unknown((*here, "plate"), "subject", name, project.subjects)
            frame = _plate_of(shot, score, project).frame
            if complaint := plate_complaint(project, project.subjects[name], frame):
                yield (*here, "plate" if shot.backdrop.frame is None else "frame"), complaint


def with_plates(shot: StagedShot, score: Score, project: Project) -> StagedShot:
    """Return the shot with its plate's frame, and that plate's file as its backdrop's source."""
    if not shot.backdrop.plate:
        return shot
    view = _plate_of(shot, score, project)
    filled = {"source": view.plate_path, "frame": view.frame}
    return replace(shot, backdrop=shot.backdrop.model_copy(update=filled))


def place_steps(
    project: Project, score: Score, heights: Mapping[str, float], plans: Sequence[ShotPlan]
) -> Iterator[Step]:
    """Yield nothing for a score whose backdrops all stay still."""
    placed = {index: plan for index, plan in enumerate(plans) if plan.shot.backdrop.follows}
    if not placed or not project.settings.film:
        return
    inputs: dict[str, Path | list[Path]] = {"score": project.settings.film.score}
    plates, shots = set(), []
    for index, plan in placed.items():
        backdrop, height = plan.shot.backdrop, None
        inputs[place_key("source", index)] = backdrop.source or []
        inputs[place_key("fronts", index)] = [part.mask for part in backdrop.front if part.mask]
        if backdrop.plate:
            view = _plate_of(plan.shot, score, project)
            inputs[place_key("survey", index)] = view.survey_path
            height = _real_height(backdrop.plate, score, project)
            plates.add(view)
        for name in plan.shot.cast if backdrop.match else ():
            view = _first_view(name, score, project)
            inputs[place_key("picture", name)] = view.picture_path
            inputs[place_key("mask", name)] = view.mask_path
        shots.append(ShotPlace(index=index, subject_height=height))
    for view in sorted(plates, key=lambda view: view.folder):
        subject = project.subjects[view.subject]
        if view.frame not in declared_plates(project, subject):
            yield plate_step(project, subject, view.frame)
    segments: list[dict[int, tuple[int, int]]] = [{} for _ in range(max(plans[-1].spans) + 1)]
    for index, plan in enumerate(plans):
        for number, span in plan.spans.items():
            segments[number][index] = (span.start, span.stop)
    performed, cued = zip(*map(timeline_paths, range(len(segments))), strict=True)
    yield Step(
        name="place",
        action="film.place.action:write_places",
        inputs=inputs,
        outputs={
            "performed": performed,
            "cued": cued,
            "walks": WALKS_PATH,
            **{place_key("place", index): plan.place_path for index, plan in placed.items()},
        },
        settings=PlaceSettings(heights=dict(heights), shots=tuple(shots), segments=tuple(segments)),
    )


def _plate_of(shot: StagedShot, score: Score, project: Project) -> View:
    """By default it is of the frame that the subject's actor starts as, whose light it shares."""
    subject, frame = shot.backdrop.plate or "", shot.backdrop.frame
    if frame is not None:
        return View(subject, frame)
    actors = [name for name, actor in score.cast.items() if actor.subject == subject]
    return _first_view(actors[0], score, project) if actors else project.subjects[subject].views[0]


def _first_view(name: str, score: Score, project: Project) -> View:
    actor = score.cast[name]
    subject, frame = project.subjects[actor.subject or name], main_frame(actor)
    return subject.views[0] if frame is None else subject.masked_views[frame]


def _real_height(name: str, score: Score, project: Project) -> float:
    subject = project.subjects[name]
    cast = (actor.height for actor in score.cast.values() if actor.subject == name)
    return subject.settings.height or next(filter(None, cast), usual_height(subject.plan))
