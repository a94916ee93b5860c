"""The same steps on Dask workers that share the project's folder."""

import contextlib
import secrets
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from ..plumbing.errors import InputError
from ..plumbing.step import Listener, Step, ignore
from .code import whole_code_digest
from .execute import Order, Outcome
from .libraries import library_versions
from .state import STAGING
from .workers import LocalWorkers

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60  # long enough for a lost worker to be restarted
POLL_SECONDS = 1

_CODE_AT_START = whole_code_digest()
_thread = threading.local()


@dataclass(frozen=True)
class Expectation:
    """What a worker must have in common with the process that runs doit."""

    root: Path
    token: Path  # a file that only this run's view of the folder holds
    code: str

    def complaint(self) -> str | None:
        if not self.code == whole_code_digest() == _CODE_AT_START:
            return "has other Foundrig code than this machine. Install the same, and restart it"
        if not (self.root / self.token).exists():
            return f"cannot see the project at {self.root}. Mount it there under the same path"
        return None


class ClusterWorkers:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm import resolve_address
        except ImportError:
            raise InputError(
                "FOUNDRIG_SCHEDULER is set, but Dask is not installed. In Foundrig's folder, "
                'run: pip install ".[cluster]"'
            ) from None
        self._address = address
        self._watching = threading.Lock()
        self._looked = 0.0
        self._workerless_since: float | None = None
        token = STAGING / secrets.token_hex(8)
        token.touch()
        self._expected = Expectation(Path.cwd(), token, _CODE_AT_START)
        try:
            resolve_address(address)  # a Client given a bad one hangs when it is collected
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(
                f"found no Dask scheduler with a worker at {address} ({error}). "
                "Start them, or unset FOUNDRIG_SCHEDULER to build here"
            ) from None
        self._check_workers()

    def _check_workers(self) -> None:
        answers = self._client.run(self._expected.complaint, on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, BaseException):
                answer = f"cannot run Foundrig ({answer}). Install the same code there"
            if answer:
                self.close()
                raise InputError(f"the Dask worker {worker} {answer}")

    def expect(self, steps: list[Step]) -> None:
        """Which worker will get a step is not known, so nothing is imported ahead."""

    def run(self, order: Order, listener: Listener) -> Outcome:
        libraries = library_versions(order.step.action)
        try:
            future = self._client.submit(
                _execute_there, self._expected, libraries, order, pure=False
            )
            while not self._abandoned():
                with contextlib.suppress(TimeoutError):
                    outcome: Outcome = future.result(timeout=POLL_SECONDS)
                    return outcome
        except Exception as error:
            return Outcome(failure=f"the cluster could not run it: {error!r}", crashed=True)
        return Outcome(
            failure=f"the Dask scheduler at {self._address} has had no worker for "
            f"{WORKERLESS_SECONDS} s. Start one and run doit again; finished steps are kept",
            crashed=True,
        )

    def close(self) -> None:
        self._client.close()

    def _abandoned(self) -> bool:
        """Whether every worker has been gone for too long. Dask itself would wait for ever."""
        with self._watching:
            now = time.monotonic()
            if now - self._looked >= POLL_SECONDS:
                self._looked = now
                if self._client.nthreads():
                    self._workerless_since = None
                elif self._workerless_since is None:
                    self._workerless_since = now
                    message = f"Every Dask worker is lost. Waiting {WORKERLESS_SECONDS} s for one."
                    print(message, file=sys.stderr, flush=True)
            since = self._workerless_since
            return since is not None and now - since >= WORKERLESS_SECONDS


def _execute_there(expected: Expectation, libraries: dict[str, str], order: Order) -> Outcome:
    """Each of a Dask worker's threads hands steps to a process like a local worker's.

    Dask's own process has NumPy loaded with all its threads, which would change the sums.
    """
    if getattr(_thread, "expected", None) != expected:
        if complaint := expected.complaint():  # a worker may have joined since the first check
            return Outcome(failure=f"a Dask worker {complaint}")
        if hasattr(_thread, "workers"):
            _thread.workers.close()
        _thread.expected, _thread.workers = expected, LocalWorkers(1, expected.root)
    installed = library_versions(order.step.action)
    for name, version in libraries.items():  # which the receipt will state
        if (found := installed.get(name, "none")) != version:
            return Outcome(
                failure=f"a Dask worker has {name} {found}, and this machine has {version}. "
                "Install the same, and restart it"
            )
    outcome: Outcome = _thread.workers.run(order, ignore)
    return outcome
