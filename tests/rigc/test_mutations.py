"""Seeded damage to good files gives a valid result or a named refusal, and nothing else."""

import copy
import json
import random

import numpy as np
import pytest

import rigc
from rigc.cli import main
from rigc.runtime import load_skeleton
from tests.oracle.spine_core import play_each
from tests.rigc.fish import GONE, Fish, at, edit, load, save

ROUNDS = 150
ODD_VALUES = [
    *(GONE, None, True, 0, 1, -1, 0.5, 3, 1e-9, 1e-320, 2e9, -2e9, 1e38, 1e300, 10**400),
    *("", "fin", "root", "body", "stepped", "mesh", "ik", "__proto__", "a\nb:", "\0", "x" * 5000),
    *(
        [],
        [0],
        [0, 0],
        [[]],
        [None],
        ["fin"],
        [{}],
        [1e9] * 4,
        {},
        {"fin": {}},
        {"note": "x"},
        {"name": []},
    ),
]


def places(value, path=""):
    children = value.items() if isinstance(value, dict) else ()
    for step, child in enumerate(value[:7]) if isinstance(value, list) else children:
        yield f"{path}{step}"
        yield from places(child, f"{path}{step}.")


def mutated(document, rng, depth):
    """Replace a few values with odd ones or with others of the same document, or add a field."""
    document = json.loads(json.dumps(document))
    for _ in range(rng.choice([1, 1, 2, 3])):
        paths = [path for path in places(document) if path.count(".") >= depth]
        path, other = rng.choice(paths), rng.choice(paths)
        value = rng.choice(ODD_VALUES) if rng.random() < 0.7 else at(document, other)
        if value is not GONE:
            value = copy.deepcopy(value)
            if isinstance(at(document, path), dict) and rng.random() < 0.5:
                path += "." + other.rpartition(".")[2]
        edit(document, {path: value})
    return document


@pytest.mark.parametrize("seed", range(4))
def test_mutated_specs(tmp_path, seed):
    fish, rng, built = Fish(tmp_path, cut=seed % 2), random.Random(seed), 0
    good = fish.specs
    for _ in range(ROUNDS):
        fish.specs = mutated(good, rng, depth=1)
        try:
            fish.build()
        except rigc.RigcError as refusal:
            assert str(refusal).startswith(str(tmp_path))
            continue
        built += 1
        assert rigc.validate(fish.out).ok and rigc.explain(**fish.write())
        skeleton = load_skeleton(fish.out)
        for name, duration in skeleton.durations.items():
            assert all(np.isfinite(d.vertices).all() for d in skeleton.pose(name, duration).draws())
    assert 0 < built < ROUNDS


@pytest.mark.parametrize("seed", range(4))
def test_mutated_skeletons(tmp_path, seed):
    fish, rng = Fish(tmp_path, cut=seed == 0), random.Random(seed)
    good, path = fish.build(), fish.out / "skeleton.json"
    reference, flags = save(tmp_path / "good.json", load(path)), fish.flags()
    statuses = set()
    for _ in range(ROUNDS):
        save(path, mutated(good, rng, depth=0))
        statuses.add(main(["validate", *flags, "--profile", "spine-html"]))
        statuses.add(main(["diff", str(path), str(reference)]))
    assert statuses == {0, 1}


def test_whatever_validates_also_loads_and_poses_in_spine_core(tmp_path, spine_packages):
    fish, rng, valid = Fish(tmp_path), random.Random(9), []
    good = fish.build()
    for round_ in range(ROUNDS):
        path = save(fish.out / f"{round_}.json", mutated(good, rng, depth=1))
        if rigc.validate(path).ok:
            valid.append(path)
    assert len(valid) >= 10
    times = [dict.fromkeys(load(path).get("animations") or (), (0, 0.3, 0.9)) for path in valid]
    for path, played in zip(valid, play_each(zip(valid, times, strict=True)), strict=True):
        frames = [frame for each in played.values() for frame in each]
        assert all(np.isfinite(vertices).all() for f in frames for vertices in f.values()), path


def test_mutated_atlases(tmp_path):
    fish, rng = Fish(tmp_path), random.Random(0)
    fish.build()
    good, verdicts = fish.atlas.split("\n"), set()
    for _ in range(ROUNDS):
        lines = good.copy()
        odd = ["", ":", "\0", "size: -1, 9e99", "x" * 5000, "..", " ", "\x0c", "a\u2028b"]
        lines[rng.randrange(len(lines))] = rng.choice([*odd, rng.choice(good)])
        (fish.out / "skeleton.atlas").write_bytes("\n".join(lines).encode())
        verdicts.add(rigc.validate(fish.out).ok)
        try:
            rigc.build(**fish.write({"rig.atlas": "out/skeleton.atlas"}), out=tmp_path / "again")
        except rigc.RigcError as refusal:
            assert str(refusal).startswith(str(tmp_path))
    assert verdicts == {True, False}
