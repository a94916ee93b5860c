"""Spawned local processes that run steps, and that end when their parent does."""

import contextlib
import multiprocessing
import os
import signal
import threading
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Protocol

from ..step import Listener, Step
from .execute import Order, Outcome, execute, preload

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
    def __init__(self, count: int) -> None:
        self._workers = [_Worker(ONE_THREAD) for _ in range(count)]
        self._alone = _Worker({})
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
            if step.exclusive:
                self._alone.stop()
            with self._freed:
                self._idle = taken + self._idle
                self._freed.notify()

    def close(self) -> None:
        for worker in (*self._workers, self._alone):
            worker.stop()


class _Worker:
    """Starts on first use."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.actions: set[str] = set()  # those that it has imported
        self._environment = environment
        self._process: BaseProcess | None = None

    def preload(self, actions: list[str]) -> None:
        self.actions.update(actions)
        self._send(actions)

    def run(self, order: Order, listener: Listener) -> Outcome:
        self.actions.add(order.step.action)
        try:
            self._send(order)
            while not isinstance(outcome := self._pipe.recv(), Outcome):
                listener(outcome)
        except (EOFError, ConnectionError):
            self.stop()
            return Outcome(
                failure="its worker died, perhaps for want of memory. Run doit again, "
                "with fewer workers (doit -n 1) if it recurs; finished steps are kept",
                crashed=True,
            )
        return outcome

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.join()

    def _send(self, message: Order | list[str]) -> None:
        if self._process is None:
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            process = context.Process(target=_serve, args=(far_end, self._environment), daemon=True)
            process.start()
            far_end.close()
            self._process = process
        self._pipe.send(message)


def _serve(pipe: Connection, environment: dict[str, str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    os.environ.update(environment)
    threading.Thread(target=_follow_parent, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            message = pipe.recv()
            if isinstance(message, Order):
                pipe.send(execute(message, pipe.send))
            else:
                preload(message)


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
