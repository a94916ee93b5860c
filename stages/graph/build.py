"""One run's hold on the project: it plans, decides what is stale, and runs and records steps."""

import contextlib
import os
import secrets
import shutil
import threading
from pathlib import Path

from ..plumbing.errors import InputError
from ..plumbing.step import Listener, Step, ignore
from ..settings.document import suggest
from . import outputs
from .digests import fingerprint
from .execute import Order, Outcome, system_failure
from .plan import Node, Plan
from .planning import declare_steps, read_pipeline, read_project
from .receipts import Receipt, Receipts
from .staleness import PROVISIONAL, Inspector, record_code, settings_of
from .state import STAGING, cache_folder, lock_project
from .workers import Executor, LocalWorkers

SCHEDULER_VARIABLE = "FOUNDRIG_SCHEDULER"
CHANGED_MEANWHILE = "changed while the step ran"  # equals no digest


class Build:
    def __init__(self, workers: int, always: bool = False) -> None:
        self._lock = lock_project()
        shutil.rmtree(STAGING, ignore_errors=True)
        STAGING.mkdir(exist_ok=True)
        self.plan = Plan()
        self.receipts = Receipts()
        self.inspector = Inspector(self.plan, self.receipts)
        self.built: list[str] = []
        self.strict = False
        self._always = always
        self._worker_count = workers
        self._executor: Executor | None = None
        self._recording = threading.RLock()

    def make_plan(self, requested: tuple[str, ...]) -> None:
        self._document, pipeline = read_pipeline()
        self.strict = pipeline.strict
        project = read_project(self._document, pipeline, requested, self._probe)
        for step in declare_steps(project):
            self.plan.add(step)

    def pending(self, needed: dict[Node, list[Node]]) -> dict[Node, list[Node]]:
        """The steps that are stale or follow one that is, each with those that it waits for."""
        pending: dict[Node, list[Node]] = {}
        for node, before in needed.items():
            waits_for = [other for other in before if other in pending]
            if waits_for or self._cause(node) or self.strict_failure(node):
                pending[node] = waits_for
        return pending

    def prepare(self, nodes: list[Node]) -> None:
        """Find what would stop these steps before any of them runs."""
        for path in dict.fromkeys(path for node in nodes for path in node.required):
            if not self.plan.producer(path) and not Path(path).exists():
                raise self._missing_input(Path(path))
        if nodes:
            self._executor = self._executor or self._connect()
            self._executor.expect([node.step for node in nodes])

    def run(self, node: Node, listener: Listener) -> Outcome | None:
        """Bring one step up to date. None means that it was."""
        try:
            cause = self._cause(node)
            return self._execute(node, cause, listener) if cause else None
        except OSError as error:
            return Outcome(failure=system_failure(error))

    def strict_failure(self, node: Node) -> str | None:
        receipt = self.receipts.get(node.name)
        if self.strict and receipt and receipt.refusal:
            return f"refused, and pipeline.yaml has strict: true. {receipt.refusal}"
        return None

    def close(self) -> None:
        """Stop at once. Every finished step is already recorded."""
        self._recording.acquire()  # for good: a step that finishes now must not touch the project
        if self._lock.is_locked:
            if self._executor:
                self._executor.close()
            with contextlib.suppress(OSError):
                self.inspector.save()
            shutil.rmtree(STAGING, ignore_errors=True)
            self._lock.release()

    def _cause(self, node: Node) -> str | None:
        if self._always and node.name not in self.built:
            return "--always-execute was given"
        return next(self.inspector.reasons(node), None)

    def _probe(self, step: Step) -> None:
        node = self.plan.add(step)
        if cause := self._cause(node):
            self.prepare([node])
            if failure := self._execute(node, cause).failure:
                raise InputError(failure)

    def _connect(self) -> Executor:
        if address := os.environ.get(SCHEDULER_VARIABLE):
            from .cluster import ClusterWorkers

            return ClusterWorkers(address)
        return LocalWorkers(self._worker_count, Path.cwd())

    def _execute(self, node: Node, cause: str, listener: Listener = ignore) -> Outcome:
        assert self._executor
        before = {path: fingerprint(path) for path in node.inputs}
        inputs = {path: self.inspector.input_digest(path) for path in node.inputs}
        order = Order(node.step, STAGING / secrets.token_hex(8), cache_folder(node.name))
        outcome = self._executor.run(order, listener)
        if not outcome.failure:
            # Even an edit that is undone later may have been read.
            inputs |= {p: CHANGED_MEANWHILE for p in before if fingerprint(p) != before[p]}
            with self._recording:
                self._record(node, inputs, outcome, order.staging, cause)
        shutil.rmtree(order.staging, ignore_errors=True)
        return outcome

    def _record(
        self, node: Node, inputs: dict[str, str], outcome: Outcome, staging: Path, cause: str
    ) -> None:
        if earlier := self.receipts.get(node.name):
            dropped = earlier.outputs.keys() - outcome.outputs.keys()
            outputs.remove(file for file in dropped if self.plan.producer(file) in (None, node))
        # The receipt comes first: if it outlives a kill alone, its digests show the step stale,
        # whereas a file without a receipt could never be cleaned.
        self.receipts.record(
            Receipt(
                name=node.name,
                wiring=node.wiring,
                code=record_code(node),
                settings=settings_of(node),
                inputs=inputs,
                outputs=outcome.outputs,
                warnings=outcome.warnings,
                refusal=outcome.refusal,
                by_default=node.step.by_default,
                cause=cause,
                facts=dict(node.step.facts),
                conclusions=outcome.conclusions,
                provisional=outcome.provisional,
            )
        )
        outputs.place(staging, outcome.outputs)
        for file, digest in outcome.outputs.items():
            self.inspector.digests.remember(file, digest)
        tried_in_vain = cause == PROVISIONAL and earlier and earlier.outputs == outcome.outputs
        if not tried_in_vain:
            self.built.append(node.name)

    def _missing_input(self, path: Path) -> InputError:
        folder = next(parent for parent in path.parents if parent.is_dir())
        beside = sorted(p.name for p in folder.iterdir() if not p.name.startswith("."))
        message = (
            f"{path.as_posix()} does not exist. Paths start from the project's folder. "
            f"In {folder.as_posix()}/: {suggest(path.relative_to(folder).parts[0], beside)}"
        )
        for location, text in self._document.texts():
            if text and Path(text.replace("\\", "/")) == path:
                return self._document.error(location, message)
        return InputError(message)
