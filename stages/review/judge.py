"""Run every check on a skeleton, and keep the worst of each kind for each part."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from ..model.motion import FOOTSTEP
from ..spine.settings import FLIP_BOOK
from .edges import uncovered
from .feet import feet, unfolded
from .findings import GOOD, VERDICTS, Finding
from .limbs import limb_faults
from .playback import Playback
from .rest import Rest
from .showing import at_its_plainest
from .tears import tears

_FRAMES = 10  # of a clip of a second, when there are no more than `_CLIPS`
_CLIPS = 6
_FEWEST, _MOST = 3, 24
# A player watches the slowest gaits longest. Any other clip may stretch far more: a neck that
# bends down to graze stretches a sixth of the picture, and looks right.
_EVERYDAY_GAITS, _ALLOWANCE = 2, 8


def findings_of(rests: Mapping[str, Rest], captured: Container[str] = ()) -> Iterator[Finding]:
    """Yield every check's result. The feet of a `captured` clip go where the footage's went."""
    playback = next(iter(rests.values())).playback
    unshown = dict(rests)
    clips = clips_to_play(playback)
    gaits = [name for name, clip in clips.items() if clip["speed"] and name not in captured]
    everyday = sorted(gaits, key=lambda name: abs(clips[name]["speed"]))[:_EVERYDAY_GAITS]
    for name in dict.fromkeys([*everyday, *clips]):
        clip = clips[name]
        allowance = 1 if name in everyday else _ALLOWANCE
        rest = rests[clip["view"]]
        times = playback.times(name, frame_count(clip["duration"], len(clips)))
        shots = [rest.expose(moment) for moment in playback.play(name, times)]
        for shot in shots:
            yield from tears(rest, shot, allowance)
        if name not in captured:
            walks = any(event == FOOTSTEP for _, event in playback.skeleton.events(name))
            yield from feet(rest, shots, walks, min(allowance, 2))
        if unshown.pop(rest.view, None):
            yield from uncovered(rest, shots)
            if name in everyday:
                yield from unfolded(rest, shots)
            yield from (at_its_plainest(fault, shots) for fault in limb_faults(rest))
    for rest in unshown.values():
        yield from limb_faults(rest)


def clips_to_play(playback: Playback) -> dict[str, Any]:
    return {name: clip for name, clip in playback.index["clips"].items() if name != FLIP_BOOK}


def views_to_judge(playback: Playback) -> list[str]:
    """Return the main view, and each that a clip plays on."""
    views = [playback.index["view"], *(clip["view"] for clip in clips_to_play(playback).values())]
    return list(dict.fromkeys(views))


def frame_count(duration: float, clips: int) -> int:
    """Return how many frames of a clip are drawn: fewer a second as clips grow long or many.

    >>> frame_count(1, 6), frame_count(120, 6), frame_count(1, 24)
    (10, 24, 5)
    """
    wanted = min(_FRAMES * max(duration, 1) ** 0.25, _MOST) * math.sqrt(min(_CLIPS / clips, 1))
    return max(round(wanted), _FEWEST)


def problems_among(findings: Iterable[Finding]) -> list[Finding]:
    """Return the worst finding past its limit of each kind on each part, worst first."""
    worst: dict[tuple[str, str, str], Finding] = {}
    for each in findings:
        key = each.kind, each.moment.view, each.part
        if each.verdict != GOOD and (key not in worst or _gravity(each) > _gravity(worst[key])):
            worst[key] = each
    return sorted(worst.values(), key=_gravity, reverse=True)


def _gravity(finding: Finding) -> tuple[int, float]:
    return VERDICTS.index(finding.verdict), finding.excess
