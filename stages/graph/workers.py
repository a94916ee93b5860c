"""Spawned local processes that run steps, and that end when their parent does."""

import multiprocessing
import os
import signal
import threading
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Protocol

from .execute import Order, Outcome, execute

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
    def run(self, order: Order) -> Outcome:
        """Wait for one step. Many threads call this at once."""

    def close(self) -> None: ...


def core_count() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class LocalWorkers:
    def __init__(self, count: int) -> None:
        self._workers = [_Worker(ONE_THREAD) for _ in range(count)]
        self._alone = _Worker({})
        self._turn = threading.Lock()
        # Last in, first out: a chain of steps stays in the worker that has its imports loaded.
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def run(self, order: Order) -> Outcome:
        exclusive = order.step.exclusive
        with self._turn:
            taken = [self._idle.get() for _ in range(len(self._workers) if exclusive else 1)]
        try:
            return (self._alone if exclusive else taken[0]).run(order)
        finally:
            if exclusive:
                self._alone.stop()
            for worker in reversed(taken):
                self._idle.put(worker)

    def close(self) -> None:
        for worker in (*self._workers, self._alone):
            worker.stop()


class _Worker:
    """Starts on first use."""

    def __init__(self, environment: dict[str, str]) -> None:
        self._environment = environment
        self._process: multiprocessing.process.BaseProcess | None = None

    def run(self, order: Order) -> Outcome:
        if self._process is None:
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            process = context.Process(target=_serve, args=(far_end, self._environment), daemon=True)
            process.start()
            far_end.close()
            self._process = process
        try:
            self._pipe.send(order)
            outcome: Outcome = self._pipe.recv()
        except (EOFError, OSError):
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


def _serve(pipe: Connection, environment: dict[str, str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    os.environ.update(environment)
    threading.Thread(target=_follow_parent, daemon=True).start()
    try:
        while True:
            pipe.send(execute(pipe.recv()))
    except (EOFError, OSError):
        return


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
