"""Export every side-view still that has a picture, and measure what a runtime plays."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from foundrig.plumbing.errors import Refusal
from foundrig.plumbing.files import read_png
from foundrig.puppet.build import build_puppet
from foundrig.puppet.settings import Budget

from rigc.runtime import load_skeleton
from rigc.validation import validate
from tests import exported
from tests.oracle.spine_core import largest_gap
from tests.silhouettes import stills


def measure(still, folder):
    picture = read_png(still.picture_path, "RGBA")
    mask = picture[..., 3] if picture[..., 3].min() < 255 else still.mask
    rigged = exported.rig(picture, mask)
    started = time.process_time()
    puppet = build_puppet(*rigged, Budget())
    built = time.process_time()
    clips = exported.export(folder, puppet)
    emitted = time.process_time()
    skeleton = load_skeleton(folder)
    return {
        "valid": validate(folder).ok,
        "vertices": puppet.vertex_count,
        "influences": puppet.max_influences,
        "error": 100 * puppet.error,
        "joined error": 100 * puppet.joined_error,
        "parted": 100 * puppet.parted,
        "slip": 100 * exported.foot_slip(skeleton, puppet, clips["walk"]["speed"]),
        "flips": 100 * max(exported.worst_flips(skeleton, puppet, clip) for clip in clips),
        "psnr": exported.setup_psnr(folder, skeleton, puppet, *rigged[:2]),
        "gap": largest_gap(folder, fps=10) if shutil.which("node") else np.nan,
        "puppet": built - started,
        "skeleton": emitted - built,
        "kilobytes": (folder / "skeleton.json").stat().st_size / 1000,
    }


def run(data: Path) -> Iterator[str]:
    rows = {}
    for still in (still for still in stills(data, "side") if still.picture_path):
        with TemporaryDirectory() as folder:
            try:
                rows[still.name] = measure(still, Path(folder))
            except Refusal as refusal:
                yield f"{still.name}: refused by {refusal.stage}"
    names = list(rows)
    of = {key: np.array([row[key] for row in rows.values()]) for key in rows[names[0]]}
    yield f"{len(rows)} exported, {of['valid'].sum()} valid"
    yield f"at most {of['vertices'].max()} vertices and {of['influences'].max()} influences"
    yield f"furthest from spine-core: {of['gap'].max():.4f} px"
    yield f"setup pose: {of['psnr'].min():.1f} dB at worst"
    for key, what, limit in (
        ("error", "reduction error, % of height, all vertices", 1),
        ("joined error", "the same without vertices where touching limbs are parted", 1),
        ("parted", "vertices where touching limbs are parted, %", None),
        ("slip", "slip of a planted foot in walk, % of height", 1),
        ("flips", "flipped area in the worst frame of any clip, %", 0.5),
        ("puppet", "CPU seconds a puppet", None),
        ("skeleton", "CPU seconds a skeleton with six clips", None),
        ("kilobytes", "skeleton.json, kB", None),
    ):
        values = of[key]
        under = f"; under {limit} on {(values < limit).sum()} of {len(rows)}" if limit else ""
        worst = f"{values.max():.2f} ({names[values.argmax()]})"
        yield f"{what}: median {np.median(values):.2f}, worst {worst}{under}"
