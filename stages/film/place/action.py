"""Find each real place's floor, and resolve the score on it."""

from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ...decode.source import describe, read_pictures
from ...geometry.arrays import Floats, Picture
from ...layers.regions import box_round
from ...mask.pictures import read_mask_picture
from ...mask.stored import SOLID
from ...model.data import Data, Misplaced
from ...plumbing.errors import InputError, Refusal
from ...plumbing.files import read_json, read_png, write_png
from ...plumbing.step import Job
from ...settings.document import Document, read_document
from ..perform.settings import heard_walks
from ..score.defaults import with_defaults
from ..score.model import Score
from ..score.resolve import resolve
from ..score.scene import Camera
from ..score.shots import StagedShot, stage_shots
from ..score.timeline import SegmentTimelines
from .floor import filling, find_horizon, focal_length, opening_camera, viewpoint_over
from .grounding import Grounding, grounded
from .likeness import NEUTRAL, Palette, colour_match, grain, palette, softness
from .moves import camera_warnings, footage_warning
from .settings import FrontPart, PlaceSettings, ShotPlace, place_key
from .stored import FACTS, ActorLikeness, PlaceFacts, front_path
from .viewpoint import Viewpoint

MEASURED = 2560  # px: a larger picture is reduced to this before it is matched, as it is when drawn


@dataclass(frozen=True)
class _Floor:
    view: Viewpoint
    grounding: Grounding
    shade: tuple[float, float, float] | None


def write_places(job: Job[PlaceSettings]) -> None:
    settings, document = job.settings, read_document(job.input("score"))
    score = with_defaults(document.parse(Score))
    shots = stage_shots(score, settings.heights)
    floors = {
        place.index: _floor(job, place, shots[place.index], score, document)
        for place in settings.shots
        if shots[place.index].backdrop.has_floor
    }
    try:
        score, shots = grounded(score, shots, {i: each.grounding for i, each in floors.items()})
    except Misplaced as error:
        raise document.error(error.location, str(error)) from None
    timelines = list(resolve(score, shots, settings.heights))
    for index, each in floors.items():
        timelines[index] = timelines[index].model_copy(update={"lean": each.view.pitch})
    for index in (place.index for place in settings.shots):
        shot, timeline, floor = shots[index], timelines[index], floors.get(index)
        size = _size(job.input(place_key("source", index)))
        view = floor.view if floor else filling(timeline.camera_at(shot.at), score.size, size)
        for warning in camera_warnings(view, timeline):
            job.warn(warning)
        _write_facts(job, index, score, shot, view, floor.shade if floor else None)
    paths = zip(job.output_list("performed"), job.output_list("cued"), strict=True)
    for spans, (performed, cued) in zip(settings.segments, paths, strict=True):
        excerpts = (timelines[index].slice(range(*span)) for index, span in spans.items())
        segment = SegmentTimelines(excerpts=tuple(excerpts))
        _write(performed, segment.unlit())
        _write(cued, segment)
    _write(job.output("walks"), heard_walks(score, shots, timelines))


def _write(path: Path, data: Data) -> None:
    path.write_text(data.model_dump_json(), encoding="utf-8")


def _size(source: Path) -> tuple[int, int]:
    info = describe(source)
    return info.width, info.height


def _floor(
    job: Job[PlaceSettings], place: ShotPlace, shot: StagedShot, score: Score, document: Document
) -> _Floor:
    backdrop, key = shot.backdrop, place_key("survey", place.index)
    survey = read_json(job.input(key)) if key in job.inputs else {"fov": None, "shade": None}
    size = _size(job.input(place_key("source", place.index)))
    focal = focal_length(size, backdrop.fov, survey["fov"])
    if known := backdrop.known:
        stations, height = np.array([[*known.foot, known.foot[1] - known.top]]), known.height
    else:
        stations, height = np.array(survey["stations"]), place.subject_height or 1
    horizon = backdrop.horizon
    horizon = find_horizon(stations, height, size, focal) if horizon is None else horizon
    if stations[0, 1] < horizon + 1:
        raise document.error(
            (*shot.origins["backdrop"].location, "backdrop", "horizon"),
            f"row {horizon:g} is not above the feet, in row {stations[0, 1]:.0f}. The horizon is "
            "where a level floor would end; rows count down from 0 at the top",
        )
    view = viewpoint_over(stations, height, horizon, size, focal)
    x, y, z, aim_x, aim_y, aim_z, fov = opening_camera(view, score.size, stations[0])
    # Unchecked, since a very long lens may be past the limits of what a score can state.
    camera = Camera.model_construct(position=(x, y, z), target=(aim_x, aim_y, aim_z), fov=fov)
    return _Floor(view, Grounding(camera, view.spot, view.aim), survey["shade"])


def _write_facts(
    job: Job[PlaceSettings],
    index: int,
    score: Score,
    shot: StagedShot,
    view: Viewpoint,
    shade: tuple[float, float, float] | None,
) -> None:
    backdrop, folder = shot.backdrop, job.output(place_key("place", index))
    folder.mkdir(exist_ok=True)
    for number, part in enumerate(backdrop.front):
        write_png(front_path(folder, number), _front_mask(part, view.size))
    source = job.input(place_key("source", index))
    info = describe(source)
    if (
        info.count > 1
        and backdrop.has_floor
        and (warning := footage_warning(source, info, backdrop.start))
    ):
        job.warn(warning)
    blur, noise, actors = 0.0, 0.0, {}
    if match := backdrop.match:
        frame = bisect_right(info.times, backdrop.start) - 1
        picture, scale = _reduced(next(read_pictures(source, [frame]))[1][..., :3])
        whole = np.ones(picture.shape[:2], bool)
        blur = match.softness * softness(picture, whole) / scale
        noise = match.grain * grain(picture, whole) / scale
        colours = palette(picture)
        for name in shot.cast:
            at_home = score.cast[name].subject == backdrop.plate
            actors[name] = _likeness(job, name, colours, 0 if at_home else match.colour)
    spots = [part.at for part in backdrop.front]
    facts = PlaceFacts(
        numbers=view.numbers,
        size=view.size,
        lean=view.pitch if backdrop.has_floor else 0,
        fronts=tuple((at[0], 0, at[-1]) if at else None for at in spots),
        shade=shade,
        softness=blur,
        grain=noise,
        still=info.count == 1,
        actors=actors,
    )
    _write(folder / FACTS, facts)


def _front_mask(part: FrontPart, size: tuple[int, int]) -> Picture:
    if part.mask:
        try:
            return read_mask_picture(part.mask, size[::-1], None)
        except Refusal as refusal:
            fix = "Paint what is in front white, on black"
            raise InputError(f"{part.mask.as_posix()}: {refusal.reason}. {fix}.") from None
    corners: Floats = np.rint((np.array(part.outline) - 0.5) * 16)
    sheet = np.zeros(size[::-1], np.uint8)
    return cv2.fillPoly(sheet, [corners.astype(np.int32)], 255, cv2.LINE_AA, 4)


def _likeness(job: Job[PlaceSettings], actor: str, place: Palette, share: float) -> ActorLikeness:
    """Measure an actor's footage as the backdrop is, and go `share` of the way to its colour."""
    frame, _ = _reduced(read_png(job.input(place_key("picture", actor)), "RGBA"))
    subject = _reduced(read_png(job.input(place_key("mask", actor)), "L"))[0] >= SOLID
    picture, opaque = frame[..., :3].copy(), frame[..., 3] == 255
    scene = palette(picture) if opaque.all() else NEUTRAL
    tall = max(len(subject[box_round(subject)]), 1)
    return ActorLikeness(
        colour=colour_match(scene, place, share).round(4).tolist(),
        softness=softness(picture, opaque) / tall,
        grain=grain(picture, opaque),
        pixels=tall,
    )


def _reduced(picture: Picture) -> tuple[Picture, float]:
    scale = min(MEASURED / max(picture.shape), 1)
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), scale
