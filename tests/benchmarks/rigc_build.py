"""How long `rigc build` takes from a cold process, against `python -c "import numpy"`."""

import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

from tests.rigc.fish import Fish

ROUNDS = 9
TARGET = 5
LIMBS, KEYED, KEYS, MESHES, VERTICES = 1000, 200, 500, 100, 400


def seconds(arguments):
    """Return a run's wall time and CPU time. Windows gives 0 for the second."""
    start, before = perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - start, sum(os.times()[2:4]) - before


def grow(fish):
    """Add 3,000 bones, 100 IK legs, 40,000 weighted vertices and 100,000 eased keys."""
    rig, tracks = fish.specs["rig"], []
    for i in range(LIMBS):
        parents = {f"hip{i}": "root", f"knee{i}": f"hip{i}", f"foot{i}": "root"}
        rig["bones"] += [{"name": n, "parent": p, "x": 9, "length": 9} for n, p in parents.items()]
    for i in range(MESHES):
        bones = [f"hip{i}", f"knee{i}", f"foot{i}", "root"]
        mesh = {
            "type": "mesh",
            "image": "fin.png",
            "uvs": [v / VERTICES for v in range(VERTICES)] * 2,
            "triangles": [v + k for v in range(VERTICES - 2) for k in range(3)],
            "weights": [
                [{"bone": b, "x": math.sin(v + i), "y": v / 7, "weight": 0.25} for b in bones]
                for v in range(VERTICES)
            ],
        }
        rig["slots"].append({"name": f"leg{i}", "bone": "root", "attachment": "fin"})
        rig["skins"]["default"][f"leg{i}"] = {"fin": mesh}
        ik = {"name": f"leg{i}", "type": "ik", "bones": bones[:2], "target": bones[2]}
        rig["constraints"].append(ik)
    for i in range(KEYED):
        keys = [{"t": k / 10, "v": [math.sin(k * i)], "ease": "soft"} for k in range(KEYS)]
        del keys[-1]["ease"]
        tracks.append({"bone": f"hip{i}", "property": "rotate", "keys": keys})
    fish.specs["motion"]["animations"]["long"] = {"duration": keys[-1]["t"], "tracks": tracks}
    rig["invariants"] = {"meshSlots": MESHES + 3}
    return fish


def run(data: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        cases = {
            "small, no constraints": (Fish(Path(folder, "cut"), cut=True), ROUNDS),
            "small, with IK and physics": (Fish(Path(folder, "fish")), ROUNDS),
            "3,000 bones and 100,000 keys": (grow(Fish(Path(folder, "large"))), 1),
        }
        for name, (fish, rounds) in cases.items():
            commands = ["-c", "import numpy"], ["-m", "rigc", "build", *fish.flags()]
            runs = [[seconds(command) for command in commands] for _ in range(rounds)]
            (base, _), (wall, cpu) = (
                map(median, zip(*each, strict=True)) for each in zip(*runs, strict=True)
            )
            target = f" (target {TARGET}x)" if rounds > 1 else ""
            yield f"{name}: {wall / base:.1f}x numpy{target}; {wall:.2f} s, {cpu:.2f} s of CPU"
