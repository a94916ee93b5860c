"""Looking at a source: its mask, its subject, and the frames to rig and to capture."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL.Image import Image

from ..decode.info import SourceInfo
from ..decode.source import read_pictures
from ..geometry.arrays import Mask, Picture
from ..mask.choose import MaskChoice, choose_mask, cut
from ..mask.stored import SOLID
from ..plumbing.errors import InputError, Refusal
from ..track.extra import has_extra
from ..track.spotted import Spotted
from ..track.tracking import opaque
from ..track.window import bounds
from .body import rough_mask
from .choices import CONTACT_SHEET, SUBJECT_SHEET, Boxed, Choices
from .scout import Scouted, scout
from .sheets import contact_sheet, subject_sheet, thumbnail_of
from .subjects import Creature, Sight, find_creatures, sight_of

FEWEST_LOOKS, MOST_LOOKS = 4, 10  # frames searched for subjects: between these, one a second
SHEET_FRAMES = 48
STRETCH_VIEWS, SPREAD_VIEWS = 4, 12  # frames rigged in a stretch, and over a whole clip
MIN_GAIT_FRAMES = 6


def look(
    source: Path, footage: SourceInfo, box: list[int] | None = None, subject: int | None = None
) -> Choices:
    """Choose how to rig a source. `box` is in frame 0; `subject` counts those seen from 1.

    With either, the mask is SAM's.
    """
    pictures, thumbnails = _sample(source, footage)
    flat = {frame: opaque(picture) for frame, picture in pictures.items()}

    def boxed_mask(sight: Sight) -> Mask:
        return rough_mask(flat[sight.frame], sight.box)

    scouted = None
    creatures: list[Creature] = []
    if box:
        sight = sight_of(0, flat[0], Spotted(_checked(box, footage)))
        scouted = scout(source, footage, flat, [sight], boxed_mask)
        choices = Choices(mask_reason="from the box that you gave", subjects=(Boxed(0, box),))
    elif not subject and (choice := _backdrop(pictures)):
        masks = _cut_out(pictures, choice)
        sights = [sight_of(f, flat[f], Spotted(at)) for f in masks if (at := bounds(masks[f]))]
        if sights:
            scouted = scout(source, footage, flat, sights, lambda sight: masks[sight.frame])
        choices = Choices(choice.mask, choice.reason)
    else:
        creatures, obstacle = _search(flat) if has_extra() else ([], "")
        choices = Choices(obstacle=obstacle)
    if creatures:
        picked = _checked_number(source, subject or 1, len(creatures))
        scouted = scout(source, footage, flat, creatures[picked - 1].sights, boxed_mask)
        shown = [creature.clearest for creature in creatures]
        shown[picked - 1] = scouted.sight
        choices = Choices(
            mask_reason="the subject is in a scene, and SAM cuts it out from this box",
            subjects=tuple(Boxed(each.frame, [round(at) for at in each.box]) for each in shown),
            picked=picked,
            hoofed=creatures[picked - 1].hoofed,
            sheets={SUBJECT_SHEET: subject_sheet(flat, creatures)} if creatures[1:] else {},
        )
    choices = _with_frames(choices, scouted, footage)
    if footage.count == 1:
        return choices
    sheet = contact_sheet(thumbnails, choices.gait)
    return replace(choices, sheets={**choices.sheets, CONTACT_SHEET: sheet})


def spread_views(footage: SourceInfo) -> range | None:
    """Return frames to rig from end to end of a clip, or None for all of them."""
    spacing = math.ceil(footage.count / SPREAD_VIEWS)
    return range(0, footage.count, spacing) if spacing > 1 else None


def _with_frames(choices: Choices, scouted: Scouted | None, footage: SourceInfo) -> Choices:
    choices = replace(choices, rigged=spread_views(footage), body=scouted.body if scouted else None)
    if not scouted or not scouted.stretch:
        return choices
    frames = scouted.stretch.frames
    if len(frames) >= MIN_GAIT_FRAMES:
        spacing = math.ceil(len(frames) / STRETCH_VIEWS)
        views = frames[(len(frames) - 1) % spacing // 2 :: spacing]
        return replace(choices, rigged=views, gait=frames, striding=scouted.stretch.rhythm > 0)
    # Separate poses cost nothing to mask, but SAM could not follow what the scout lost.
    return replace(choices, rigged=frames) if choices.mask is None else choices


def _sample(source: Path, footage: SourceInfo) -> tuple[dict[int, Picture], dict[int, Image]]:
    """Return the frames to look at, frame 0 among them, and the contact sheet's thumbnails."""
    shown = range(0, footage.count, math.ceil(footage.count / SHEET_FRAMES))
    looks = int(np.clip(footage.times[-1], FEWEST_LOOKS, MOST_LOOKS))
    looked = {shown[index * len(shown) // looks] for index in range(looks)}
    pictures, thumbnails = {}, {}
    for frame, picture in read_pictures(source, shown):
        thumbnails[frame] = thumbnail_of(opaque(picture))
        if frame in looked:
            pictures[frame] = picture
    return pictures, thumbnails


def _backdrop(pictures: Mapping[int, Picture]) -> MaskChoice | None:
    """Return the mask that suits every frame, or None if any needs SAM."""
    first, *others = pictures.values()
    choice = choose_mask(first)
    if choice and choice.mask:
        for picture in others:
            if not (other := choose_mask(picture)) or other.mask != choice.mask:
                return None
    return choice


def _cut_out(pictures: Mapping[int, Picture], choice: MaskChoice) -> dict[int, Mask]:
    masks = {}
    for frame, picture in pictures.items():
        try:
            masks[frame] = cut(picture, choice) >= SOLID
        except Refusal:  # the build says why, if it needs this frame
            continue
    return masks


def _search(pictures: Mapping[int, Picture]) -> tuple[list[Creature], str]:
    """Return the creatures in a scene, or none and why the detector could not be had."""
    try:
        return find_creatures(pictures, _detector()), ""
    except InputError as error:
        return [], str(error)


def _detector() -> Callable[[Picture], list[Spotted]]:
    from ..track.detr import Detector  # torch is slow to import, and may not be installed

    return Detector()


def _checked(box: list[int], footage: SourceInfo) -> tuple[int, int, int, int]:
    left, top, right, bottom = box
    if not (0 <= left < right <= footage.width and 0 <= top < bottom <= footage.height):
        raise InputError(
            f"--box {left} {top} {right} {bottom} is not a box inside the picture, which is "
            f"{footage.width}x{footage.height}. Give its left, top, right and bottom edges, in "
            "pixels from the top left."
        )
    return left, top, right, bottom


def _checked_number(source: Path, number: int, count: int) -> int:
    if number > count:
        seen = f"subjects 1 to {count} were" if count > 1 else "one subject was"
        raise InputError(
            f"--subject {number}: only {seen} seen in {source}. Pick one that was seen, or "
            "say where yours is with --box."
        )
    return number
