"""The report of `rigc check`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..candidate import find_candidate, require_animation
from ..errors import RigcError, UsageError, show, unknown
from ..kinds import are_numbers
from ..raster import Textures
from ..render.frames import MIN_EXTENT, require_fps
from ..render.sets import SETUP
from ..runtime import load_skeleton
from ..spine import Json
from .chains import Blame, find_chains
from .framing import Framing, declared, derived, pinned
from .measures import measure_frames, summarise
from .reference import FrameSet, read_reference
from .shots import Shot
from .tiles import measure_sheet

FRAMINGS = ("per-shot", "shared")
OVERDRAW = 1.5


def check(
    candidate: str | Path,
    frames: str | Path,
    *,
    atlas: str | Path | None = None,
    animation: str | None = None,
    fps: float | None = None,
    viewport: Sequence[float] | None = None,
    framing: str = FRAMINGS[0],
    skin: str | None = None,
) -> Json:
    """Compare a candidate with reference frames. `animation` is played in place of theirs."""
    _check_options(fps, viewport, framing)
    files = find_candidate(candidate, atlas)
    reference = read_reference(Path(frames), fps)
    skeleton, textures = load_skeleton(files.skeleton, files.atlas, skin), Textures(files.atlas)
    if animation is not None:
        require_animation(animation, skeleton.durations, files.skeleton)
    shots, missing = [], []
    for each in reference.sets:
        name = animation or each.animation
        if name is None or name in skeleton.durations or name == SETUP:
            played = name if name in skeleton.durations else None
            shots.append(Shot(reference, each, skeleton, textures, played))
        else:
            missing.append((each, unknown("animation", name, skeleton.durations)))
    if not shots:
        raise RigcError(f"{files.skeleton}: {missing[0][1]} Choose the one to play with --as.")
    framings, chains = _frame(shots, viewport, framing), find_chains(skeleton)
    reports = [_compare(shot, framings[shot], Blame(chains)) for shot in shots]
    reports += [_uncompared(each, f"not compared: {problem}") for each, problem in missing]
    return {
        "candidate": str(files.skeleton),
        "frames": str(frames),
        "referenceViewport": reference.viewport and reference.viewport.to_json(),
        "background": [*reference.background, 255],
        "framing": "pinned" if viewport else framing,
        "chains": chains,
        "notes": reference.notes,
        "animations": sorted(reports, key=lambda report: report["dir"]),
    }


def _check_options(fps: float | None, viewport: Sequence[float] | None, framing: str) -> None:
    if fps is not None:
        require_fps(fps)
    if framing not in FRAMINGS:
        raise UsageError(unknown("--framing", framing, FRAMINGS))
    if viewport is not None:
        box = [float(number) for number in viewport]
        if not (len(box) == 4 and are_numbers(box) and min(box[2:]) > MIN_EXTENT):
            raise UsageError(f"--viewport is {show(box)}; give x,y,w,h with w and h above 0.")


def _frame(shots: list[Shot], box: Sequence[float] | None, mode: str) -> dict[Shot, Framing]:
    if box is not None:
        return dict.fromkeys(shots, pinned(box, shots[0].reference.size))
    own = {shot: found for shot in shots if mode != "shared" and (found := declared(shot))}
    rest = [shot for shot in shots if shot not in own]
    if not any(shot.shared for shot in rest):
        return {**dict.fromkeys(rest, pinned((0, 0, 1, 1), shots[0].reference.size)), **own}
    return {**dict.fromkeys(rest, derived(rest)), **own}


def _uncompared(frames: FrameSet, *notes: str) -> Json:
    return {
        "dir": frames.folder.name,
        "animation": frames.animation,
        "candidateAnimation": None,
        "fps": frames.fps,
        "referenceFrames": frames.sampled,
        "candidateFrames": 0,
        "compared": 0,
        "framing": None,
        **summarise([]),
        "sheet": None,
        "chains": [],
        "notes": list(notes),
        "frames": [],
    }


def _compare(shot: Shot, framing: Framing, blame: Blame) -> Json:
    frames = list(measure_frames(shot, framing.viewport, blame))
    report = {
        **_uncompared(shot.frames),
        "candidateAnimation": shot.animation,
        "candidateFrames": len(shot.times),
        "compared": len(frames),
        "framing": framing.to_json(),
        **summarise(frames),
        "sheet": measure_sheet(shot, framing.viewport),
        "chains": blame.to_json(),
        "frames": frames,
    }
    return {**report, "notes": list(_notes(report))}


def _notes(report: Json) -> Iterator[str]:
    if report["candidateFrames"] != report["referenceFrames"]:
        yield (
            f"the candidate lasts {report['candidateFrames']} frames and the reference "
            f"{report['referenceFrames']}; only those that both have are compared."
        )
    if (report["drawnRatio"] or 0) > OVERDRAW:
        yield (
            f"overdraw: the candidate draws {report['drawnRatio']:.2f} times the reference's "
            "pixels, which dilutes meanMae. Read meanMaeReference."
        )
    if report["framing"]["outcome"] == "unsettled":
        yield "the framing did not settle, so it adds to every figure. Pin it with --viewport."
    if report["sheet"] and report["sheet"]["refusal"]:
        yield f"sheet refused: {report['sheet']['refusal']}"
