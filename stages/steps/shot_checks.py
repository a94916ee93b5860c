"""A score's mistakes in its shots, and in what each shows: its set, its lights and its camera."""

import math
from collections.abc import Collection, Iterator, Sequence

from ..film.score.model import Beat, Score
from ..film.score.resolve import frame_at, frame_count
from ..film.score.scene import Camera
from ..film.score.shots import OPENING, StagedShot
from ..film.score.timeline import Timeline
from ..film.score.tracks import EARLY, active
from ..settings.document import Location, suggest

MAX_SOLIDS = 500  # pieces, with their repeats
MAX_VIDEOS = 8

Mistakes = Iterator[tuple[Location, str]]


def unknown(where: Location, kind: str, name: str | None, known: Collection[str]) -> Mistakes:
    if name is not None and name not in known:
        hint = suggest(name, known) if known else "None is defined yet"
        yield where, f'there is no {kind} "{name}". {hint}'


def listed_shots(score: Score) -> Mistakes:
    """Check the shots as they are typed: their names, their times and their casts."""
    names = [OPENING] if score.shots and score.shots[0].at else []
    frames, fps = frame_count(score), score.fps
    for index, shot in enumerate(score.shots):
        here, before = ("shots", index), score.shots[index - 1] if index else None
        if shot.name.casefold() in map(str.casefold, names):
            yield (*here, "name"), f'an earlier shot is called "{shot.name}". Rename this one'
        yield from unknown((*here, "like"), "earlier shot", shot.like, names)
        if before and frame_at(shot.at, fps) <= frame_at(before.at, fps):
            order = "List shots in order of time, at least a frame apart"
            yield (*here, "at"), f'"{before.name}" starts at {before.at:g} s. {order}'
        if frame_at(shot.at, fps) >= frames:
            end = f"{shot.at:g} s is not before the end at {score.duration:g} s"
            yield (*here, "at"), f"{end}. Give a longer `duration`"
        if shot.at and not frame_at(shot.at, fps):
            yield (*here, "at"), "no frame comes before this shot. Write at: 0"
        if shot.dissolve and not shot.at:
            fix = "To fade in from black, write look: {fade_in: SECONDS}"
            yield (*here, "dissolve"), f"the first shot has none to dissolve from. {fix}"
        if before and before.at + before.dissolve > shot.at + EARLY:
            overrun = f'it would run past the start of "{shot.name}", at {shot.at:g} s'
            yield ("shots", index - 1, "dissolve"), f"{overrun}. Shorten it"
        for item, (name, entrance) in enumerate((shot.cast or {}).items()):
            # A cast is typed as a mapping or as a list, and the step that does not fit is skipped.
            yield from unknown((*here, "cast", item, name), "actor", name, score.cast)
            view, views = entrance and entrance.view, score.cast[name].views
            yield from unknown((*here, "cast", item, name, "view"), "view", view or None, views)
        names.append(shot.name)
    for where, camera in _cameras(score):
        stop = "Or write follow: false to stop following"
        for place, complaint in unknown(
            (*where, "follow"), "actor", camera.follow or None, score.cast
        ):
            yield place, f"{complaint} {stop}"
        if isinstance(camera.target, str):
            for place, complaint in unknown((*where, "target"), "actor", camera.target, score.cast):
                yield place, f"{complaint} Or write a place, as [x, y, z]"


def staging(score: Score, shots: Sequence[StagedShot]) -> Mistakes:
    """Check each shot's set against its lights, and the beats against them all."""
    for shot in shots:
        here = (*shot.origins["set"].location, "set")
        for name, piece in shot.set.items():
            if isinstance(piece.glow, str):
                kind = "light" if len(shots) == 1 else f'light, in the shot "{shot.name}", called'
                yield from unknown((*here, name, "glow"), kind, piece.glow, shot.lights)
        solids = sum(piece.repeat.count if piece.repeat else 1 for piece in shot.set.values())
        if solids > MAX_SOLIDS:
            yield here, f"{solids} pieces, with repeats, is past the limit of {MAX_SOLIDS}"
        if (videos := sum(bool(piece.surface.video) for piece in shot.set.values())) > MAX_VIDEOS:
            yield here, f"{videos} pieces show a video, and the limit is {MAX_VIDEOS}. Use `repeat`"
    pieces = dict.fromkeys(name for shot in shots for name in shot.set)
    lights = dict.fromkeys(name for shot in shots for name in shot.lights)
    unhinged = {name for shot in shots for name, piece in shot.set.items() if not piece.hinge}
    for index, beat in enumerate(score.beats):
        yield from unknown(("beats", index, "piece"), "piece", beat.piece, pieces)
        yield from unknown(("beats", index, "light"), "light", beat.light, lights)
        if beat.swing is not None and beat.piece in unhinged:
            fix = "Give it a `hinge` under `set`"
            yield ("beats", index, "swing"), f'"{beat.piece}" cannot swing. {fix}'


def framing(score: Score, shots: Sequence[StagedShot], timelines: Sequence[Timeline]) -> Mistakes:
    """Check that every camera has its actors in the shot, and something to look at."""
    moves = [(index, beat) for index, beat in in_order(score) if beat.camera]
    for shot, timeline in zip(shots, timelines, strict=True):
        own = [(("beats", i), beat.end) for i, beat in moves if active(shots, beat.at) is shot]
        for (where, time), move in zip(
            [(shot.location, shot.at), *own], timeline.camera, strict=True
        ):
            for name in filter(None, (move.end.follow, move.end.aim)):
                if name not in shot.cast:
                    problem = f'the camera goes with "{name}", who is not in the shot "{shot.name}"'
                    fix = (
                        "Add the actor to the shot's `cast`, or give `follow: false` and a `target`"
                    )
                    yield (*where, "camera"), f"{problem}. {fix}"
            numbers = move.end.at(timeline.place_of, time)
            if math.dist(numbers[:3], numbers[3:6]) < 1e-3:
                yield (*where, "camera"), "the camera is on its own target. Move one of them"


def in_order(score: Score) -> list[tuple[int, Beat]]:
    return sorted(enumerate(score.beats), key=lambda item: (item[1].at, item[1].end))


def _cameras(score: Score) -> Iterator[tuple[Location, Camera]]:
    yield ("camera",), score.camera
    yield from ((("shots", i, "camera"), shot.camera) for i, shot in enumerate(score.shots))
    yield from ((("beats", i, "camera"), b.camera) for i, b in enumerate(score.beats) if b.camera)
