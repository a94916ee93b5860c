"""Spawned local processes that run steps, and that end when their parent does."""

import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Protocol

from ..plumbing.step import Listener, Step
from .execute import Order, Outcome

PRELOADED = 5  # steps to look ahead
# One thread a worker: the workers fill the cores, and sums do not depend on the core count.
ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "NUMBA_NUM_THREADS",
        "OPENCV_FOR_THREADS_NUM",
    ),
    "1",
)
# Left to itself, glibc keeps freed arrays of up to 32 MB, which add to the next step's peak.
FREED = {"MALLOC_MMAP_THRESHOLD_": str(8 << 20), "MALLOC_TRIM_THRESHOLD_": str(32 << 20)}


class Executor(Protocol):
    def expect(self, steps: list[Step]) -> None:
        """Hear which steps may come, in order."""

    def run(self, order: Order, listener: Listener) -> Outcome:
        """Wait for one step. Many threads call this at once."""

    def close(self) -> None: ...


def core_count() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class LocalWorkers:
    def __init__(self, count: int, project: Path, *, keep_all: bool = False) -> None:
        """An exclusive step's worker ends with it, which frees its memory, unless `keep_all`."""
        self._keep_all = keep_all
        self._workers = [_Worker(project, ONE_THREAD | FREED) for _ in range(count)]
        self._alone = _Worker(project, {})
        self._idle = list(self._workers)
        self._turn = threading.Lock()  # held while waiting, so that an exclusive step gets its turn
        self._freed = threading.Condition()

    def expect(self, steps: list[Step]) -> None:
        """Imports are most of a short chain's time: a second worker does them during step one."""
        later = [step.action for step in steps[1:PRELOADED] if not step.exclusive]
        if later and len(self._workers) > 1:
            self._workers[1].preload(later)

    def run(self, order: Order, listener: Listener) -> Outcome:
        step = order.step
        count = len(self._workers) if step.exclusive else 1
        with self._turn, self._freed:
            self._freed.wait_for(lambda: len(self._idle) >= count)
            self._idle.sort(key=lambda worker: step.action not in worker.actions)
            taken, self._idle = self._idle[:count], self._idle[count:]
        try:
            return (self._alone if step.exclusive else taken[0]).run(order, listener)
        finally:
            if step.exclusive and not self._keep_all:
                self._alone.stop()
            with self._freed:
                self._idle = taken + self._idle
                self._freed.notify()

    def close(self) -> None:
        for worker in (*self._workers, self._alone):
            worker.stop()


class _Worker:
    """Starts on first use. Not by `multiprocessing`, whose children import doit all over again."""

    def __init__(self, project: Path, environment: dict[str, str]) -> None:
        self.actions: set[str] = set()  # those that it has imported
        self._project = project
        self._environment = environment
        self._process: subprocess.Popen[bytes] | None = None

    def preload(self, actions: list[str]) -> None:
        self.actions.update(actions)
        self._send(actions)

    def run(self, order: Order, listener: Listener) -> Outcome:
        self.actions.add(order.step.action)
        try:
            answers = self._send(order)
            while not isinstance(answer := pickle.load(answers), Outcome):
                listener(answer)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            return Outcome(
                failure="its worker died, perhaps for want of memory. Run doit again, "
                "with fewer workers (doit -n 1) if it recurs; finished steps are kept",
                crashed=True,
            )
        return answer

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()

    def _send(self, message: Order | list[str]) -> IO[bytes]:
        """Returns the stream that the answers come on."""
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._project,
            env=os.environ | self._environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # out of reach of the terminal's Ctrl-C
        )
        assert process.stdin and process.stdout
        # Wrapped, so that the worker's listening thread has nothing to import.
        pickle.dump(pickle.dumps(message), process.stdin)
        process.stdin.flush()
        return process.stdout
