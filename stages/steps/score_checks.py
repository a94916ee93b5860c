"""Read a score, and name its mistakes by line before anything is drawn."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..film.place.grounding import UNSURVEYED, grounded
from ..film.score.defaults import last_moment, usual_height, with_defaults
from ..film.score.model import Beat, ListedShot, Score
from ..film.score.parts import pose_channels
from ..film.score.resolve import resolve
from ..film.score.shots import StagedShot, stage_shots
from ..film.score.timeline import Timeline
from ..film.score.tracks import EARLY, index_at
from ..film.score.values import COLOUR_HINT
from ..model.data import Misplaced
from ..model.moves import PoseSettings
from ..pipeline.project import Project, Subject
from ..plumbing.inputs import misplaced
from ..settings.document import Document, Location, read_document
from .casting import as_played
from .clip_checks import limb_complaints
from .places import plate_mistakes, with_plates
from .shot_checks import Mistakes, framing, in_order, listed_shots, staging, unknown

COLOUR_KEYS = ("colour", "accent", "tint", "colours")


@dataclass(frozen=True)
class CheckedScore:
    score: Score  # with its duration, and each actor's subject
    document: Document  # for later messages
    shots: tuple[StagedShot, ...]
    timelines: tuple[Timeline, ...]  # one for each shot; provisional if any has a floor
    heights: dict[str, float]  # each actor's, in metres


def read_score(path: Path, project: Project) -> CheckedScore:
    """Return the score and its shots, or raise for its first mistake."""
    if not path.is_file():
        message = f"there is no file {path.as_posix()}. Name the score, or remove `film`"
        raise project.document.error(("film", "score"), message)
    document = read_document(path)
    _refuse_first(document, _commented_colours(document.data, ()))
    score = with_defaults(document.parse(Score))
    _refuse_first(document, _cast(score, project))
    subjects = {name: project.subjects[a.subject or name] for name, a in score.cast.items()}
    heights = {
        name: score.cast[name].height or each.settings.height or usual_height(each.plan)
        for name, each in subjects.items()
    }
    for check in (_times, _files, listed_shots):
        _refuse_first(document, check(score))
    _refuse_first(document, _names(score, subjects))
    _refuse_first(document, _limbs(score, subjects))
    score = as_played(score, subjects)
    shots = stage_shots(score, heights)
    _refuse_first(document, staging(score, shots))
    _refuse_first(document, _overlaps(score, shots))
    _refuse_first(document, plate_mistakes(shots, score, project))
    shots = tuple(with_plates(shot, score, project) for shot in shots)
    floors = {index: UNSURVEYED for index, shot in enumerate(shots) if shot.backdrop.has_floor}
    try:
        score, shots = grounded(score, shots, floors)
    except Misplaced as error:
        raise document.error(error.location, str(error)) from None
    timelines = tuple(resolve(score, shots, heights))
    _refuse_first(document, framing(score, shots, timelines))
    return CheckedScore(score, document, shots, timelines, heights)


def _refuse_first(document: Document, mistakes: Mistakes) -> None:
    for location, message in mistakes:
        raise document.error(location, message)


def _commented_colours(data: Any, where: tuple[str | int, ...]) -> Mistakes:
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            if value is None and key in COLOUR_KEYS:
                yield (*where, key), f"this is empty: a bare # starts a comment. {COLOUR_HINT}"
            yield from _commented_colours(value, (*where, key))


def _cast(score: Score, project: Project) -> Mistakes:
    for name, actor in score.cast.items():
        subject = actor.subject or name
        yield from unknown(("cast", name, "subject"), "subject", subject, project.subjects)
        frames: dict[Location, int] = {("views", view): f for view, f in actor.views.items()}
        for turn, items in actor.turns.items():
            frames |= {("turns", turn, index): item.frame for index, item in enumerate(items)}
        own, rigged = project.subjects[subject].settings, project.subjects[subject].rigged
        yield from _subjects(("cast", name, "skin"), "skin", [actor.skin], own.skins)
        yield from _subjects(("cast", name, "props"), "prop", actor.props or (), own.props)
        for where, frame in frames.items():
            if frame not in rigged:
                nearest = sorted(sorted(rigged, key=lambda other: abs(other - frame))[:3])
                fix = f"Add it to subjects.{subject}.frames in pipeline.yaml, or use one that is"
                listed = ", ".join(map(str, nearest))
                yield ("cast", name, *where), f"frame {frame} is not rigged. {fix}: {listed}"


def _subjects(
    where: Location, kind: str, names: Sequence[str | None], known: Collection[str]
) -> Mistakes:
    for name in names:
        for _, complaint in unknown(where, kind, name, known):
            yield where, f"{complaint.rstrip('.')}. A subject's {kind}s are in pipeline.yaml"


def _times(score: Score) -> Mistakes:
    duration = score.duration or last_moment(score)
    if not duration:
        yield (), "the film has no length. Give a `duration`, or a beat with an `until`"
    starts: dict[Location, float] = {("card", "at"): score.card.at} if score.card else {}
    for section in ("beats", "titles", "sound"):
        for index, item in enumerate(getattr(score, section)):
            starts[section, index, "at"] = item.at
    for where, at in starts.items():
        if at >= duration:
            yield where, f"{at:g} s is not before the end at {duration:g} s. Raise `duration`"
    for index, title in enumerate(score.titles):
        if title.until <= title.at:
            yield ("titles", index, "until"), f"this must be later than `at`, {title.at:g} s"


def _files(score: Score) -> Mistakes:
    files: dict[Location, Path | None] = {("font",): score.font}
    files |= {("sound", index, "file"): cue.file for index, cue in enumerate(score.sound)}
    stagings: dict[Location, Score | ListedShot] = {(): score}
    stagings |= {("shots", index): shot for index, shot in enumerate(score.shots)}
    for here, each in stagings.items():
        files[*here, "backdrop", "source"] = each.backdrop.source if each.backdrop else None
        for index, part in enumerate(each.backdrop.front if each.backdrop else ()):
            files[*here, "backdrop", "front", index, "mask"] = part.mask
        for name, piece in (each.set or {}).items():
            files[*here, "set", name, "surface", "image"] = piece.surface.image
            files[*here, "set", name, "surface", "video"] = piece.surface.video
    for where, path in files.items():
        if path and not path.exists():
            yield where, f"there is no {path.as_posix()}. Paths start from the project's folder"
        if path and (complaint := misplaced(path)):
            yield where, complaint


def _names(score: Score, subjects: dict[str, Subject]) -> Mistakes:
    seen: set[str] = set()
    for index, beat in enumerate(score.beats):
        here = ("beats", index)
        if beat.name in seen:
            yield (*here, "name"), f'another beat is called "{beat.name}". Rename one'
        seen.add(beat.name)
        yield from unknown((*here, "actor"), "actor", beat.actor, score.cast)
        if beat.actor:
            actor, own = score.cast[beat.actor], subjects[beat.actor].settings
            yield from unknown((*here, "view"), "view", beat.view, actor.views)
            yield from unknown((*here, "turn"), "turn", beat.turn, actor.turns)
            yield from unknown((*here, "fit"), "fit", beat.fit, own.fit)
            yield from _subjects((*here, "props"), "prop", beat.props or (), own.props)
    for index, cue in enumerate(score.sound):
        yield from unknown(("sound", index, "actor"), "actor", cue.actor, score.cast)


def _limbs(score: Score, subjects: dict[str, Subject]) -> Mistakes:
    poses: list[tuple[Location, str | None, PoseSettings | None]] = [
        *((("cast", name, "trim"), name, actor.trim) for name, actor in score.cast.items()),
        *((("beats", i, "pose"), beat.actor, beat.pose) for i, beat in enumerate(score.beats)),
    ]
    for where, actor, pose in poses:
        if pose and actor:
            for place, complaint in limb_complaints(pose, subjects[actor].plan):
                yield (*where, *place), complaint


def _overlaps(score: Score, shots: Sequence[StagedShot]) -> Mistakes:
    """Beats may run at the same time as long as they move different things.

    A new shot ends the moves of the camera, and of each actor that it starts afresh.
    """
    latest: dict[tuple[str, str, str], Beat] = {}
    current = 0
    for index, beat in in_order(score):
        passed, current = shots[current + 1 : (now := index_at(shots, beat.at)) + 1], now
        for shot in passed:
            ended = {("camera", "camera"), *(("actor", n) for n, new in shot.cast.items() if new)}
            latest = {key: other for key, other in latest.items() if key[:2] not in ended}
        for track in _tracks(beat):
            other = latest.get((beat.kind, beat.of, track))
            if other and beat.at + EARLY < _busy_until(other, track):
                busy = f'"{other.name}" sets the {track} of {beat.of} until {other.end:g} s'
                yield (
                    ("beats", index, "at"),
                    f"{busy}. Start this beat then, or end that one sooner",
                )
            latest[beat.kind, beat.of, track] = beat


def _tracks(beat: Beat) -> Iterator[str]:
    if not beat.actor:
        yield "level" if beat.light else "position"
    if beat.path or beat.position or beat.slant is not None:
        yield "position"
    if beat.path or beat.clip or beat.fit:
        yield "clip"
    if beat.path or beat.view or beat.turn or beat.fit or beat.facing:
        yield "view"
    if beat.opacity is not None:
        yield "opacity"
    yield from (channel for channel, _ in pose_channels(beat.pose))


def _busy_until(beat: Beat, track: str) -> float:
    return beat.at if track == "view" and not beat.turn else beat.end
