"""Seeded sequences of edits and interruptions, each checked against a clean build."""

import contextlib
import os
import random
import signal
import time
from typing import NamedTuple

import psutil

from tests.kennel import kennel_settings, make_kennel, moved_nose, write_mask, write_score
from tests.projects import Result

INTERRUPTIONS = ("ctrl-c", "sigterm", "kill -9", "killed worker", "full disk", "edit during run")


class State(NamedTuple):
    """What the user has written. Each field is one edit, made or not."""

    mask: bool = False
    override: bool = False
    setting: bool = False
    score: bool = False
    frame_removed: bool = False


def write_state(project, state):
    changes = {"frames": [0] if state.frame_removed else [0, 1], "outputs": {"gif": False}}
    if state.override:
        changes["overrides"] = moved_nose(0)
    if state.setting:
        changes["export"] = {"max_influences": 3}
    project.configure(kennel_settings(**changes))
    write_score(project, start=0.25 * state.score)
    before = (project.root / "archive/masks/0.png").stat()
    path = write_mask(project, 0, shift=int(state.mask))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


class Mishaps:
    """One project that lives through every sequence, so that damage could pile up."""

    def __init__(self, folder):
        self.folder = folder
        self.project = make_kennel(folder / "project")
        self.state = State()
        self.clean_builds = {}
        self.cut_short = 0
        write_state(self.project, self.state)

    def live_through(self, seed):
        rng = random.Random(seed)
        self.project.environment["FOUNDRIG_WORKERS"] = rng.choice("1112")
        for _ in range(rng.randint(1, 3)):
            self.edit(rng, rng.choice([*State._fields, "deleted", "truncated"]))
        kind = INTERRUPTIONS[seed % len(INTERRUPTIONS)]
        interrupted = self.interrupt(rng, kind)
        self.cut_short += interrupted.code != 0
        assert "Traceback" not in interrupted.output, interrupted.output

        again = self.project.doit()
        if kind != "edit during run":
            assert not again.built & interrupted.built
        made, clean = self.project.outputs(), self.clean_build()
        differing = [name for name in made | clean if made.get(name) != clean.get(name)]
        assert not differing, differing
        assert not self.project.doit().built

    def edit(self, rng, kind):
        if kind in State._fields:
            self.state = self.state._replace(**{kind: not getattr(self.state, kind)})
            write_state(self.project, self.state)
        elif names := sorted(self.project.outputs()):
            path = self.project.root / rng.choice(names)
            path.unlink() if kind == "deleted" else os.truncate(path, path.stat().st_size // 2)

    def interrupt(self, rng, kind):
        if kind == "full disk":
            return run_out_of_space(self.project, rng.choice([2_000, 20_000, 60_000, 150_000]))
        with self.project.start(start_new_session=True) as process:
            output = process.stdout.readline()
            time.sleep(rng.uniform(0, 0.4))
            family = psutil.Process(process.pid).children()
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
                time.sleep(0.1)
        else:
            process.send_signal(signal.SIGTERM if kind == "sigterm" else signal.SIGKILL)

    def clean_build(self):
        if self.state not in self.clean_builds:
            clean = make_kennel(self.folder / f"clean {len(self.clean_builds)}")
            write_state(clean, self.state)
            clean.doit()
            self.clean_builds[self.state] = clean.outputs()
        return self.clean_builds[self.state]


def run_out_of_space(project, size):
    """Writes past this size fail part-way, as they do on a full disk."""
    import resource

    project.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    limit = (size, size)
    return project.doit(
        check=False, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )


def outlives(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        for _ in range(600):
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            time.sleep(0.05)
        return True
    return False
