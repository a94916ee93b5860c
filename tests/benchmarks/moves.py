"""Every built-in clip on every still: smear, loose pieces, and the feet of each gait.

`python -m tests.benchmarks.moves DATA PROJECT` measures a project that the damage benchmark built.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from foundrig.puppet.stored import read_character
from foundrig.review.damage import clip_damage

from rigc.runtime import load_skeleton
from tests import exported
from tests.benchmarks.damage import build
from tests.still_project import specimens


def report(root, chosen):
    damage, feet = defaultdict(list), {}
    for each in chosen:
        folder = root / "build" / each.name / "spine"
        if not folder.exists():
            yield f"{each.name}: not built"
            continue
        index = json.loads((folder / "clips.json").read_bytes())
        character = read_character(folder.parent / index["view"] / "puppet.npz")
        skeleton = load_skeleton(folder)
        for name, clip in index["clips"].items():
            found = clip_damage(folder, name)
            damage[name].append((100 * found.smeared, 100 * found.loose))
            if name in character.plan.gaits and character.skeleton.legs and not character.head_on:
                slip = exported.foot_slip(skeleton, character, clip["speed"], name)
                gap = exported.foot_gap(skeleton, character, name)
                feet[f"{each.name} {name}"] = (100 * slip, 100 * gap)
    damage["all"] = [row for rows in damage.values() for row in rows]
    for name, rows in damage.items():
        smeared, loose = np.array(rows).T
        yield (
            f"{name}: {np.sum((smeared < 6) & (loose < 0.2))} of {len(rows)} smear under 6% with "
            f"under 0.2% loose; median smear {np.median(smeared):.1f}%"
        )
    for what, values in zip(("slip", "near foot's gap"), np.array([*feet.values()]).T, strict=True):
        yield (
            f"{what}, % of height: under 1 in {np.sum(values < 1)} of {len(values)} gaits; median "
            f"{np.median(values):.2f}, worst {values.max():.2f} ({list(feet)[values.argmax()]})"
        )


def run(data):
    with TemporaryDirectory() as folder:
        build(Path(folder), specimens(data))
        yield from report(Path(folder), specimens(data))


if __name__ == "__main__":
    data, project = map(Path, sys.argv[1:3])
    built = [each for each in specimens(data) if (project / "build" / each.name).exists()]
    print(*report(project, built), sep="\n")
