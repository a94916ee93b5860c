"""Seeded sequences of edits, users' files and interruptions, each checked against a clean build.

The graph is the real one, and the stages are stand-ins. test_mishaps.py runs this as a program,
so that it imports the copy of the package that holds them.
"""

import contextlib
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.forks import fork_doit, warm_up
from tests.projects import Result
from tests.stages.graph.toys import ACTIONS, Toy, subject

INTERRUPTIONS = (
    "ctrl-c",
    "sigterm",
    "kill -9",
    "killed worker",
    "full disk",
    "edit during run",
    "kill between writes",
    "kill during clean",
)
USERS_DEEDS = ("deleted", "truncated", "painted", "put in the way", "put beside")
ON_PATH = "build/{}/f002/frame.png", "build/{}/spine/f002.png", "proof/heat_{}_f002.png"
# Kills doit just before its Nth renaming or removal of a file, or line of the journal.
KILL_AT = """
import os, sys
left = int(os.environ.get("KILL_AT", 0))
def count(event, given):
    global left
    changes = event in ("os.rename", "os.remove") or (event == "open" and given[1] == "a")
    if changes and os.getpid() == doit_itself and not (left := left - 1):
        os.kill(os.getpid(), 9)
if left:
    doit_itself = os.getpid()
    sys.addaudithook(count)
"""


class SpawnedToy(Toy):
    def __init__(self, root, package):
        super().__init__(root, package)
        self.server = None


class ForkedToy(SpawnedToy):
    """Forks this process, so that a run can be watched and interrupted."""

    def start(self, *arguments, **options):
        warm_up(ACTIONS)
        return fork_doit(arguments, self.root, self.environment, **options)


class State(NamedTuple):
    """What the user has written. Each field is one edit, made or not."""

    mask: bool = False
    setting: bool = False
    score: bool = False
    frame_removed: bool = False
    renamed: bool = False


def write_state(project, state):
    name = "rex" if state.renamed else "dog"
    frames = [0, 1] if state.frame_removed else [0, 1, 2]
    dog = subject("dog", frames=frames, mesh={"vertices": 500 + state.setting})
    project.configure({"subjects": {name: dog}, "film": {"score": "archive/score.yaml"}})
    project.write("archive/score.yaml", f"{name} {state.score}")
    before = (project.root / "archive/dog_masks/0.png").stat()
    path = project.write("archive/dog_masks/0.png", f"mask {state.mask:d}")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


class Mishaps:
    """One project that lives through every sequence, so that damage could pile up."""

    def __init__(self, folder, make_toy):
        self.folder, self.make_toy = folder, make_toy
        self.project = make_toy(folder / "project").fill()
        self.project.define(KILL_AT)
        self.state = State()
        self.clean_builds = {}
        self.mine = {}  # path: the bytes that the user last put there
        self.counts = Counter()
        write_state(self.project, self.state)

    def live_through(self, seed):
        rng = random.Random(seed)
        self.project.environment["FOUNDRIG_WORKERS"] = rng.choice("1122")
        self.edit(rng, rng.choice(State._fields), seed)
        for _ in range(rng.randint(1, 4)):
            self.edit(rng, rng.choice([*State._fields, *USERS_DEEDS, *USERS_DEEDS]), seed)
        kind = INTERRUPTIONS[seed % len(INTERRUPTIONS)]
        interrupted = self.interrupt(rng, kind)
        self.counts[f"cut short by {kind}"] += interrupted.code != 0
        assert "Traceback" not in interrupted.output, interrupted.output

        again = self.project.doit()
        if kind != "edit during run":
            assert not again.built & interrupted.built
        self.check(interrupted.output + again.output)
        assert not self.project.doit().built

    def check(self, output):
        """The build is a clean one, every file of the user's is there, and nothing else is."""
        found, clean = self.project.outputs(), self.clean_build()
        differing = [name for name in clean if found.get(name) != clean[name]]
        assert not differing, differing
        others = {name: data for name, data in found.items() if name not in clean}
        assert Counter(others.values()) == Counter(self.mine.values()), (others, self.mine)
        for name, data in list(self.mine.items()):
            if others.get(name) != data:
                assert f"Keeping {name} as build/kept/" in output, output
                assert any(n.startswith("build/kept/") and d == data for n, d in others.items())
                self.counts["files kept"] += 1
                del self.mine[name]
        for name, data in others.items():
            if self.mine.get(name) != data or "mine" in name:
                (self.project.root / name).unlink()  # the user tidies up
                self.mine.pop(name, None)

    def edit(self, rng, kind, seed=0):
        if kind in State._fields:
            self.state = self.state._replace(**{kind: not getattr(self.state, kind)})
            write_state(self.project, self.state)
            return
        present = sorted(self.project.outputs())
        folder = rng.choice(["build/dog/spine", "build/rex/f002", "proof"])
        name = {
            "put in the way": rng.choice([*ON_PATH, "build/film.mp4"]).format(
                rng.choice(["dog", "rex"])
            ),
            "put beside": f"{folder}/mine.txt",
        }.get(kind, rng.choice(present or ["proof/index.html"]))
        path = self.project.root / name
        if kind == "deleted":
            path.unlink(missing_ok=True)
            self.mine.pop(name, None)
            return
        if kind == "truncated" and path.exists():
            os.truncate(path, path.stat().st_size // 2)
        else:
            self.project.write(name, f"{kind} {seed} {rng.random()}")
        self.mine[name] = path.read_bytes()

    def interrupt(self, rng, kind):
        if kind == "full disk":
            journal = self.project.root / "build/.foundrig/receipts.jsonl"
            torn = journal.stat().st_size + rng.randint(1, 3000) if journal.exists() else 1
            return self.project.out_of_space(rng.choice([0, 2_000, torn, torn]))
        if kind in ("kill between writes", "kill during clean"):
            self.project.environment["KILL_AT"] = str(rng.randint(1, 40))
            result = self.project.doit(*["clean"] * (kind == "kill during clean"), check=False)
            del self.project.environment["KILL_AT"]
            return result
        with self.project.start(start_new_session=True) as process:
            output = "".join(process.stdout.readline() for _ in range(rng.randint(1, 4)))
            family = psutil.Process(process.pid).children()
            time.sleep(rng.uniform(0, 0.003))
            with contextlib.suppress(ProcessLookupError, psutil.NoSuchProcess):
                self.strike(rng, kind, process, family)
            output += process.stdout.read()
        assert not [child for child in family if outlives(child)]
        return Result(process.returncode, output)

    def strike(self, rng, kind, process, family):
        if kind == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        elif kind == "killed worker":
            for worker in family[:1]:
                worker.kill()
        elif kind == "edit during run":
            for _ in range(rng.randint(1, 2)):  # the second undoes the first
                self.edit(rng, "mask")
                time.sleep(0.003)
        else:
            os.kill(process.pid, signal.SIGTERM if kind == "sigterm" else signal.SIGKILL)

    def clean_build(self):
        if self.state not in self.clean_builds:
            clean = self.make_toy(self.folder / f"clean {len(self.clean_builds)}").fill()
            write_state(clean, self.state)
            clean.doit()
            self.clean_builds[self.state] = clean.outputs()
        return self.clean_builds[self.state]


def outlives(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        for _ in range(6000):
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            time.sleep(0.005)
        return True
    return False


def main(package, count, spawn=False):
    kind = SpawnedToy if spawn else ForkedToy
    with tempfile.TemporaryDirectory() as folder:
        mishaps = Mishaps(Path(folder), lambda root: kind(root, package))
        for seed in range(int(count)):
            print(f"sequence {seed}", flush=True)
            mishaps.live_through(seed)
    print(f"{count} sequences passed:", dict(sorted(mishaps.counts.items())))
    assert sum(n for what, n in mishaps.counts.items() if "cut" in what) >= int(count) // 3


if __name__ == "__main__":
    main(*sys.argv[1:])
