"""The build for a program that stays open: warm workers, and no lock between runs."""

import pickle
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ..plumbing.errors import InputError
from ..plumbing.step import Job, Listener, Step, ignore
from .build import Build
from .execute import Order, Outcome
from .inputs import check_overlap, missing_input
from .plan import Node, Plan
from .selection import named_by
from .standing import note_standing
from .workers import Executor, LocalWorkers

Answer = TypeVar("Answer")
Watcher = Callable[[int, int, str], None]  # steps done, steps in all, and the one in hand


@dataclass
class RunResult:
    failures: list[str] = field(default_factory=list)
    stopped: bool = False


class Resident:
    """Runs steps of the project in the working directory, with the receipts that doit uses."""

    def __init__(self, workers: int) -> None:
        self._count = workers
        self._workers = LocalWorkers(workers, Path.cwd(), keep_all=True)
        self._plan = Plan()

    def outdated(self) -> bool:
        """Whether pipeline.yaml, or a file that it names, has changed since the last run."""
        return self._plan.outdated()

    def kill(self) -> None:
        """End the steps in hand at once. The next run starts its workers anew."""
        self._workers.close()

    def run(
        self, subject: str, words: list[str], stop: threading.Event, watcher: Watcher
    ) -> RunResult:
        """Bring up to date the tasks that `words` name, or with none, all of the subject's.

        No step starts once `stop` is set. Raises InputError if the project is locked, or cannot
        be planned.
        """
        build = _LentBuild(self._count, self._workers)
        try:
            plan = self._plan = build.make_plan()
            if problems := [each for each in plan.problems if each.subject == subject]:
                return RunResult([str(problem.error) for problem in problems])
            goals = [plan.nodes[name] for word in words for name in named_by(word, plan.nodes)]
            if not words:
                own = (node for node in plan.nodes.values() if plan.subject_of(node) == subject)
                goals = [node for node in own if node.step.by_default]
            needed = plan.needed([*(plan.nodes[name] for name in build.probes), *goals])
            if problems := plan.problems_of(needed):
                raise problems[0].error
            for path in plan.own_inputs(needed):
                if plan.document and not Path(path).exists():
                    raise missing_input(plan.document, Path(path))
            pending = build.pending(needed)
            check_overlap(plan, pending)
            build.prepare([node.step for node in pending])
            if not plan.problems:
                build.outputs.discard_orphans(plan)
            result = self._run_steps(build, pending, stop, watcher)
            note_standing(build)
            return result
        finally:
            build.close()

    def _run_steps(
        self, build: Build, pending: dict[Node, list[Node]], stop: threading.Event, watcher: Watcher
    ) -> RunResult:
        result = RunResult()
        done: list[Node] = []

        def tell(node: Node, detail: str) -> None:
            watcher(len(done), len(pending), f"{node.name} {detail}".strip())

        def step(node: Node, before: list[Future[bool]]) -> bool:
            if not all(each.result() for each in before) or stop.is_set():
                return False
            tell(node, "")
            failure = build.run(node, partial(tell, node)).failure
            if failure and not stop.is_set():
                result.failures.append(failure)
            done.append(node)
            return not failure

        # Steps come after those that they wait for, so a waiting thread never starves them.
        futures: dict[Node, Future[bool]] = {}
        with ThreadPoolExecutor(self._count) as threads:
            for node, before in pending.items():
                futures[node] = threads.submit(step, node, [futures[each] for each in before])
        finished = [future.result() for future in futures.values()]
        result.stopped = stop.is_set() and not all(finished)
        return result


class Sideline:
    """A worker for calls that are no part of the build: they take no lock and leave no receipt."""

    def __init__(self) -> None:
        self._workers = LocalWorkers(1, Path.cwd(), keep_all=True)

    def call(self, function: Callable[..., Answer], *arguments: object) -> Answer:
        """Return what a module's function does there. Raises InputError if it fails."""
        call: Any = partial(function, *arguments)
        outputs = {"answer": Path("answer")}
        step = Step("call", "graph.resident:write_answer", {}, outputs, call, exclusive=True)
        with tempfile.TemporaryDirectory() as scratch:
            staging = Path(scratch, "staging")
            if failure := self._workers.run(Order(step, staging, staging), ignore).failure:
                raise InputError(failure)
            answer: Answer = pickle.loads((staging / "answer").read_bytes())
        return answer

    def kill(self) -> None:
        """End the call in hand, and free what the worker holds. The next call starts another."""
        self._workers.close()


def write_answer(job: Job[Callable[[], object]]) -> None:
    job.output("answer").write_bytes(pickle.dumps(job.settings()))


class _LentBuild(Build):
    def __init__(self, count: int, workers: LocalWorkers) -> None:
        super().__init__(count)
        self._lent = _Loan(workers)

    def _connect(self) -> Executor:
        return self._lent


@dataclass(frozen=True)
class _Loan:
    workers: LocalWorkers

    def expect(self, steps: list[Step]) -> None:
        """They keep what they have imported."""

    def run(self, order: Order, listener: Listener) -> Outcome:
        return self.workers.run(order, listener)

    def close(self) -> None:
        """They outlive the run."""
