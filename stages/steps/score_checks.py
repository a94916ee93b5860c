"""Read a score, and name its mistakes by line before anything is drawn."""

import math
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from ..film.score.defaults import last_moment, usual_height, with_defaults
from ..film.score.model import Beat, Score
from ..film.score.resolve import pose_channels
from ..film.score.tracks import EARLY
from ..film.score.values import COLOUR_HINT
from ..model.moves import PoseSettings
from ..pipeline.project import Project, Subject
from ..plumbing.inputs import misplaced
from ..settings.document import Document, Location, read_document, suggest
from .clip_checks import limb_complaints

MAX_SOLIDS = 500  # pieces, with their repeats
COLOUR_KEYS = ("colour", "accent", "tint", "colours")

Mistakes = Iterator[tuple[Location, str]]


def read_score(path: Path, project: Project) -> tuple[Score, Document]:
    """Return the score with its defaults filled in, and its file for later messages."""
    if not path.is_file():
        message = f"there is no file {path.as_posix()}. Name the score, or remove `film`"
        raise project.document.error(("film", "score"), message)
    document = read_document(path)
    _refuse_first(document, _commented_colours(document.data, ()))
    score = document.parse(Score)
    _refuse_first(document, _cast(score, project))
    subjects = {name: project.subjects[a.subject or name] for name, a in score.cast.items()}
    score = with_defaults(
        score,
        {name: each.settings.height or usual_height(each.plan) for name, each in subjects.items()},
    )
    for check in (_times, _files, _scene, _camera, _overlaps):
        _refuse_first(document, check(score))
    _refuse_first(document, _names(score, subjects))
    _refuse_first(document, _limbs(score, subjects))
    return score, document


def _refuse_first(document: Document, mistakes: Mistakes) -> None:
    for location, message in mistakes:
        raise document.error(location, message)


def _unknown(where: Location, kind: str, name: str | None, known: Collection[str]) -> Mistakes:
    if name is not None and name not in known:
        hint = suggest(name, known) if known else "None is defined yet"
        yield where, f'there is no {kind} "{name}". {hint}'


def _commented_colours(data: Any, where: tuple[str | int, ...]) -> Mistakes:
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            if value is None and key in COLOUR_KEYS:
                yield (*where, key), f"this is empty: a bare # starts a comment. {COLOUR_HINT}"
            yield from _commented_colours(value, (*where, key))


def _cast(score: Score, project: Project) -> Mistakes:
    for name, actor in score.cast.items():
        subject = actor.subject or name
        yield from _unknown(("cast", name, "subject"), "subject", subject, project.subjects)
        frames: dict[Location, int] = {("views", view): f for view, f in actor.views.items()}
        for turn, items in actor.turns.items():
            frames |= {("turns", turn, index): item.frame for index, item in enumerate(items)}
        rigged = project.subjects[subject].rigged
        for where, frame in frames.items():
            if frame not in rigged:
                nearest = sorted(sorted(rigged, key=lambda other: abs(other - frame))[:3])
                fix = f"Add it to subjects.{subject}.frames in pipeline.yaml, or use one that is"
                listed = ", ".join(map(str, nearest))
                yield ("cast", name, *where), f"frame {frame} is not rigged. {fix}: {listed}"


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
    files: dict[Location, Path | None] = {
        ("font",): score.font,
        ("backdrop", "source"): score.backdrop.source if score.backdrop else None,
        **{("set", n, "surface", "image"): piece.surface.image for n, piece in score.set.items()},
        **{("sound", index, "file"): cue.file for index, cue in enumerate(score.sound)},
    }
    for where, path in files.items():
        if path and not path.exists():
            yield where, f"there is no {path.as_posix()}. Paths start from the project's folder"
        if path and (complaint := misplaced(path)):
            yield where, complaint


def _scene(score: Score) -> Mistakes:
    for name, piece in score.set.items():
        if isinstance(piece.glow, str):
            yield from _unknown(("set", name, "glow"), "light", piece.glow, score.lights)
    solids = sum(piece.repeat.count if piece.repeat else 1 for piece in score.set.values())
    if solids > MAX_SOLIDS:
        yield ("set",), f"{solids} pieces, with repeats, is past the limit of {MAX_SOLIDS}"


def _camera(score: Score) -> Mistakes:
    position, target = score.camera.position or (0, 0, 0), score.camera.target or (0, 0, 0)
    keys: list[tuple[Location, Any]] = [(("camera",), score.camera)]
    keys += [(("beats", i, "camera"), b.camera) for i, b in _in_order(score) if b.camera]
    for where, camera in keys:
        position, target = camera.position or position, camera.target or target
        if math.dist(position, target) < 1e-3:
            yield where, "the camera is on its own target. Move one of them"


def _names(score: Score, subjects: dict[str, Subject]) -> Mistakes:
    seen: set[str] = set()
    for index, beat in enumerate(score.beats):
        here = ("beats", index)
        if beat.name in seen:
            yield (*here, "name"), f'another beat is called "{beat.name}". Rename one'
        seen.add(beat.name)
        yield from _unknown((*here, "actor"), "actor", beat.actor, score.cast)
        yield from _unknown((*here, "piece"), "piece", beat.piece, score.set)
        yield from _unknown((*here, "light"), "light", beat.light, score.lights)
        if beat.piece and beat.swing is not None and not score.set[beat.piece].hinge:
            yield (*here, "swing"), f'"{beat.piece}" cannot swing. Give it a `hinge` under `set`'
        if beat.actor:
            actor, fits = score.cast[beat.actor], subjects[beat.actor].settings.fit
            yield from _unknown((*here, "view"), "view", beat.view, actor.views)
            yield from _unknown((*here, "turn"), "turn", beat.turn, actor.turns)
            yield from _unknown((*here, "fit"), "fit", beat.fit, fits)
    for index, cue in enumerate(score.sound):
        yield from _unknown(("sound", index, "actor"), "actor", cue.actor, score.cast)


def _limbs(score: Score, subjects: dict[str, Subject]) -> Mistakes:
    poses: list[tuple[Location, str | None, PoseSettings | None]] = [
        *((("cast", name, "trim"), name, actor.trim) for name, actor in score.cast.items()),
        *((("beats", i, "pose"), beat.actor, beat.pose) for i, beat in enumerate(score.beats)),
    ]
    for where, actor, pose in poses:
        if pose and actor:
            for place, complaint in limb_complaints(pose, subjects[actor].plan):
                yield (*where, *place), complaint


def _overlaps(score: Score) -> Mistakes:
    """Beats may run at the same time as long as they move different things."""
    latest: dict[tuple[str, str, str], Beat] = {}
    for index, beat in _in_order(score):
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
    yield from (channel for channel, _ in pose_channels(beat.pose))


def _busy_until(beat: Beat, track: str) -> float:
    return beat.at if track == "view" and not beat.turn else beat.end


def _in_order(score: Score) -> list[tuple[int, Beat]]:
    return sorted(enumerate(score.beats), key=lambda item: (item[1].at, item[1].end))
