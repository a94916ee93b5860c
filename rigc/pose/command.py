"""The flags and console output of `rigc pose`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..commands.shared import comma_separated
from ..errors import UsageError
from ..files import output_path, write_json
from .placement import Windows
from .report import MAX_RESIDUAL, read_pose
from .specs import motion_spec, rig_spec

DURATIONS = (0.01, 600)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, pair = parser.add_argument, "MIN,MAX"
    window = comma_separated(pair)
    add("--images", required=True, help="the folder of the parts' PNG files")
    add("--frame", required=True, help="the picture to find them in")
    add("--scale", type=window, default=Windows.scale, metavar=pair, help="default: 0.5,2")
    add("--rotation", type=window, default=Windows.rotation, metavar=pair, help="default: -180,180")
    add("--max-residual", type=float, default=MAX_RESIDUAL, help="default: %(default)s")
    add("--out", default="pose.json", help="the report (default: %(default)s)")
    add("--emit-rig", metavar="FILE", help="write a rig spec, and a motion beside it")
    add("--second-frame", help="another picture, which that motion then moves to")
    add("--duration", type=float, default=1.0, help="of that move, in seconds (default: 1)")


def run(args: argparse.Namespace) -> int:
    if not DURATIONS[0] <= args.duration <= DURATIONS[1]:
        raise UsageError("--duration must be from {} to {} seconds.".format(*DURATIONS))
    out = output_path(args.out, "pose.json")
    rig = args.emit_rig and output_path(args.emit_rig, "rig.json")
    if rig and out.resolve() in (rig.resolve(), _motion_path(rig).resolve()):
        raise UsageError(f"{out}: --out and --emit-rig would both write it. Rename one.")
    options = ("second_frame", "scale", "rotation", "max_residual")
    report = read_pose(args.images, args.frame, **{name: getattr(args, name) for name in options})
    files = {out: report}
    if rig:
        files[rig] = rig_spec(report, rig)
        # One frame gives an empty motion, which must not replace one that the user has written.
        if args.second_frame or not _motion_path(rig).exists():
            files[_motion_path(rig)] = motion_spec(report, args.duration)
    for path, content in files.items():
        write_json(path, content)
    for reading in filter(None, (report, report.get("second"))):
        print("\n".join(_describe(reading)))
    print(f"wrote {', '.join(map(str, files))}")
    return 0


def _motion_path(rig: Path) -> Path:
    """rig.json goes with motion.json, and dog.rig.json or dog.json with dog.motion.json."""
    stem = f".{rig.stem}".removesuffix(".rig")
    return rig.with_name(f"{stem}.motion.json"[1:])


def _describe(reading: dict[str, Any]) -> Iterator[str]:
    frame = reading["frame"]
    yield "{path}: {width}x{height}, background {background[kind]}".format(**frame)
    width = max(len(entry["part"]) for entry in reading["parts"])
    for entry in reading["parts"]:
        name = entry["part"].ljust(width)
        if entry["refusal"]:
            yield "REFUSE  {}  {reason}: {detail}".format(name, **entry["refusal"])
            continue
        yield (
            "{:6}  {}  x {x:8.2f}  y {y:8.2f}  rotation {rotationDeg:7.2f}  scale {scale:.3f}  "
            "residual {residual:.3f}  visible {visible:.0%}"
        ).format("AMBIG" if entry["ambiguous"] else "PLACE", name, **entry["placement"])
    yield f"front to back: {', '.join(reading['order']) or 'nothing'}"
