"""One round of steps: the checks before it, and doit's tasks for those that may be stale."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from doit.exceptions import BaseFail, TaskError, TaskFailed
from doit.task import Task

from ..plumbing.errors import InputError
from .command import Command
from .database import scratch_database
from .inputs import check_overlap, missing_input
from .plan import Node, Plan, Problem
from .reporting import Report
from .selection import Choice, Demand, choose, named_by, project_path, unknown_task
from .standing import note_standing, page_after_failure
from .summary import result_paths, summarise

FAILED = 1


class Stepper:
    def __init__(self, command: Command, report: Report) -> None:
        self._command = command
        self._report = report
        self._plan: Plan | None = None
        self._requested: tuple[str, ...] = ()
        self._tidied = False
        self._done: dict[str, bool] = {}  # for each step that was needed, in their order
        self._tried: set[str] = set()
        self._goals: list[Node] = []

    def choose(self, demand: Demand) -> Choice:
        """The steps that are asked for. Plans anew if a user's task has changed the project."""
        plan = self._plan
        outdated = plan is None or plan.outdated()
        new = tuple(word for word in demand.words if word not in self._requested)
        # A word such as still:12.5 makes its own step.
        if plan is None or outdated or not all(named_by(word, plan.nodes) for word in new):
            self._requested += new
            plan = self._plan = self._command.build.make_plan(self._requested)
            self._tidied = False
        if outdated:
            self._tried.clear()
        own = self._command.own
        return choose(plan, demand, filter(own.claims, own.tasks))

    def build(self, demand: Demand, choice: Choice, failed_tasks: Collection[str]) -> int:
        """Bring the chosen steps up to date, and return an exit status.

        Raises InputError, having changed nothing, if some cannot run and --continue is not given.
        """
        build, options = self._command.build, self._command.options
        plan = build.plan
        needed = plan.needed(choice.goals)
        if options["single"]:
            needed = {node: [] for node in choice.goals}
        needed = {plan.nodes[name]: [] for name in build.probes if name in plan.nodes} | needed
        problems, left_out = self._obstacles(needed, choice, failed_tasks)
        if problems and not options["continue_"]:
            raise self._refusal(problems[0], others=len(left_out) < len(needed))
        pending = build.pending(
            {n: before for n, before in needed.items() if n not in left_out and self._is_new(n)}
        )
        self._check_targets(needed)
        check_overlap(plan, pending)
        build.prepare([node.step for node in pending])

        for problem in problems:
            self._report.error(str(problem.error))
        if not plan.problems and not self._tidied:  # or a broken subject would seem to be gone
            build.outputs.discard_orphans(plan)
            self._tidied = True
        self._goals += choice.goals
        for node in needed:
            self._done[node.name] = node not in pending and node not in left_out
            self._tried.add(node.name)
        status = self._run(pending) if pending else 0
        if status and (rest := page_after_failure(build, self._done)):
            self._run(rest)
        if status or problems or left_out:
            return status or FAILED
        return self._check_files(demand)

    def summarise(self) -> None:
        if self._plan is None or not self._done:
            return
        build = self._command.build
        for problem in self._plan.problems:
            self._report.warn(str(problem.error))
        done = [name for name, done in self._done.items() if done and name in build.receipts]
        note_standing(build, set(done))
        self._report.say(
            summarise(
                [build.receipts[name] for name in done],
                built=sum(name in build.built for name in done),
                unfinished=sum(not done for done in self._done.values()),
                results=result_paths(self._goals),
                kept=build.outputs.kept,
            )
        )

    def _is_new(self, node: Node) -> bool:
        return node.name not in self._tried

    def _obstacles(
        self, needed: dict[Node, list[Node]], choice: Choice, failed_tasks: Collection[str]
    ) -> tuple[list[Problem], set[Node]]:
        """The problems in the way, and the steps that they or an earlier failure rule out."""
        plan = self._command.build.plan
        assert plan.document
        problems = [*choice.problems, *plan.problems_of(needed)]
        absent = {path for path in plan.own_inputs(needed) if not Path(path).exists()}
        left_out: set[Node] = set()
        if not (problems or absent or failed_tasks or not all(self._done.values())):
            return problems, left_out
        for node, before in needed.items():
            makers = self._command.own.makers(plan.grounds([node])) if failed_tasks else ()
            if (
                node in plan.blocked
                or any(other in left_out for other in before)
                or any(name in failed_tasks for name in makers)
                or not (self._is_new(node) or self._done[node.name])
            ):
                left_out.add(node)
            elif path := next((path for path in node.required if path in absent), None):
                problems.append(Problem(missing_input(plan.document, Path(path))))
                left_out.add(node)
        return problems, left_out

    def _refusal(self, problem: Problem, others: bool) -> InputError:
        several = len(self._command.build.plan.subjects) > 1
        hint = "\n  `doit --continue` builds all that does not depend on this." * (
            others and several
        )
        return InputError(f"{problem.error}{hint}")

    def _check_targets(self, needed: Collection[Node]) -> None:
        for path, task in self._command.own.targets.items():
            if (node := self._command.build.plan.producers.get(path)) and node in needed:
                raise InputError(
                    f'your task "{task}" and {node.name} both write {path}. Have it write to '
                    "archive/, and name that file in pipeline.yaml"
                )

    def _run(self, pending: dict[Node, list[Node]]) -> int:
        """Fresh steps are left out: with thousands, doit's cost for each would be most of a run."""
        tasks = [
            Task(
                node.name,
                [partial(self._step, node)],
                task_dep=[other.name for other in waits_for],
                io={"capture": False},  # capturing swaps sys.stdout under the other threads
            )
            for node, waits_for in pending.items()
        ]
        self._report.progress.start(len(tasks))
        try:
            return self._command.delegate(
                tasks,
                None,
                scratch_database(),
                num_process=self._command.workers,
                par_type="thread",  # a thread only hands a step to a worker and waits
                single=False,
                **self._report.for_steps,
            )
        finally:
            self._report.progress.stop()

    def _step(self, node: Node) -> BaseFail | None:
        build, progress = self._command.build, self._report.progress
        progress.begin(node.name)
        outcome = build.run(node, partial(progress.update, node.name))
        if outcome.failure:
            return (TaskError if outcome.crashed else TaskFailed)(outcome.failure)
        self._done[node.name] = True
        progress.finish(node.name, built=node.name in build.built)
        refusal = build.strict_failure(node)
        return TaskFailed(refusal) if refusal else None

    def _check_files(self, demand: Demand) -> int:
        """Which files a built folder holds is known only once it is built."""
        build = self._command.build
        for path in map(project_path, demand.words):
            if (maker := build.plan.producer(path)) and not Path(path).exists():
                self._report.error(str(unknown_task(path, [], build.receipts[maker.name].outputs)))
                return FAILED
        return 0
