"""One run's hold on the project: it plans, decides what is stale, and runs and records steps."""

import contextlib
import os
import secrets
import shutil
import threading
from dataclasses import dataclass
from pathlib import Path

from ..plumbing.errors import InputError
from ..plumbing.step import Listener, Step, ignore
from .digests import fingerprint
from .execute import Order, Outcome, system_failure
from .libraries import library_versions
from .outputs import Outputs
from .plan import Node, Plan
from .planning import make_plan
from .receipts import Receipt, Receipts
from .staleness import PROVISIONAL, Inspector, record_code, settings_of
from .state import STAGING, cache_folder, lock_project
from .workers import Executor, LocalWorkers

SCHEDULER_VARIABLE = "FOUNDRIG_SCHEDULER"
CHANGED_MEANWHILE = "changed while the step ran"  # equals no digest


@dataclass(frozen=True)
class Attempt:
    """A step that has run, with its outputs still in staging."""

    order: Order
    outcome: Outcome
    inputs: dict[str, str]  # path: digest
    fingerprints: dict[str, str]


class Build:
    def __init__(self, workers: int, always: bool = False) -> None:
        self._lock = lock_project()
        shutil.rmtree(STAGING, ignore_errors=True)
        self.receipts = Receipts()
        self.outputs = Outputs(self.receipts)
        self.inspector = Inspector(Plan(), self.receipts)
        self.built: dict[str, None] = {}
        # Planning needs their results, but a run that is then refused must change nothing.
        self.probes: dict[str, Attempt] = {}
        self._always = always
        self._worker_count = workers
        self._executor: Executor | None = None
        self._recording = threading.RLock()

    @property
    def plan(self) -> Plan:
        return self.inspector.plan

    def make_plan(self, requested: tuple[str, ...] = ()) -> Plan:
        self.inspector.plan = make_plan(requested, self._probe)
        return self.plan

    def pending(self, needed: dict[Node, list[Node]]) -> dict[Node, list[Node]]:
        """The steps that are stale or follow one that is, each with those that it waits for."""
        pending: dict[Node, list[Node]] = {}
        for node, before in needed.items():
            waits_for = [other for other in before if other in pending]
            if waits_for or self._cause(node) or self.strict_failure(node):
                pending[node] = waits_for
        return pending

    def prepare(self, steps: list[Step]) -> None:
        """Get workers ready for these steps, or raise InputError."""
        if steps:
            STAGING.mkdir(exist_ok=True)
            self._executor = self._executor or self._connect()
            self._executor.expect([step for step in steps if step.name not in self.probes])

    def run(self, node: Node, listener: Listener) -> Outcome:
        """Bring one step up to date."""
        try:
            if not (cause := self._cause(node)):
                return Outcome()
            attempt = self.probes.pop(node.name, None) or self._attempt(node, listener)
            if not attempt.outcome.failure:
                with self._recording:
                    self._record(node, attempt, cause)
            shutil.rmtree(attempt.order.staging, ignore_errors=True)
        except OSError as error:
            return Outcome(failure=system_failure(error))
        return attempt.outcome

    def strict_failure(self, node: Node) -> str | None:
        receipt = self.receipts.get(node.name)
        if self.plan.strict and receipt and receipt.refusal:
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

    def _probe(self, step: Step) -> Path | InputError:
        """The folder from which to read the step's outputs, or why it failed."""
        node = Node(step)
        attempt = self.probes.pop(node.name, None)
        if not self._cause(node):
            return Path()
        now = _fingerprints(node)
        if not (attempt and attempt.order.step == step and attempt.fingerprints == now):
            self.prepare([step])
            attempt = self._attempt(node, ignore)
        if attempt.outcome.failure:
            return InputError(attempt.outcome.failure)
        self.probes[node.name] = attempt
        return attempt.order.staging

    def _connect(self) -> Executor:
        if address := os.environ.get(SCHEDULER_VARIABLE):
            from .cluster import ClusterWorkers

            return ClusterWorkers(address)
        return LocalWorkers(self._worker_count, Path.cwd())

    def _attempt(self, node: Node, listener: Listener) -> Attempt:
        assert self._executor
        before = _fingerprints(node)
        inputs = {path: self.inspector.input_digest(path) for path in node.inputs}
        order = Order(node.step, STAGING / secrets.token_hex(8), cache_folder(node.name))
        outcome = self._executor.run(order, listener)
        # Even an edit that is undone later may have been read.
        inputs |= {p: CHANGED_MEANWHILE for p in before if fingerprint(p) != before[p]}
        return Attempt(order, outcome, inputs, before)

    def _record(self, node: Node, attempt: Attempt, cause: str) -> None:
        outcome, earlier = attempt.outcome, self.receipts.get(node.name)
        if earlier:
            self.outputs.remove(sorted(earlier.files.keys() - outcome.outputs.keys()), [node.name])
        replaced = self.outputs.make_way(outcome.outputs)
        # The receipt comes first: if it outlives a kill alone, its digests show the step stale,
        # whereas a file without a receipt would be taken for the user's.
        self.receipts.record(
            Receipt(
                name=node.name,
                wiring=node.wiring,
                code=record_code(node),
                settings=settings_of(node),
                inputs=attempt.inputs,
                outputs=outcome.outputs,
                warnings=outcome.warnings,
                refusal=outcome.refusal,
                by_default=node.step.by_default,
                cause=cause,
                facts=dict(node.step.facts),
                libraries=library_versions(node.step.action),
                conclusions=outcome.conclusions,
                provisional=outcome.provisional,
                replaced=replaced,
            )
        )
        self.outputs.place(attempt.order.staging, outcome.outputs)
        for file, digest in outcome.outputs.items():
            self.inspector.digests.remember(file, digest)
        tried_in_vain = cause == PROVISIONAL and earlier and earlier.outputs == outcome.outputs
        if not tried_in_vain:
            self.built[node.name] = None


def _fingerprints(node: Node) -> dict[str, str]:
    return {path: fingerprint(path) for path in node.inputs}
