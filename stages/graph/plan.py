"""The steps of a project, linked by the files that they name."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ..plumbing.errors import InputError
from ..plumbing.step import Files, Step, paths_of
from ..settings.document import Document
from .digests import digest_text, fingerprint


@dataclass(frozen=True)
class Problem:
    """A mistake that rules out part of the project: one subject's steps, or the film's."""

    error: InputError
    subject: str | None = None
    paths: tuple[str, ...] = ()  # the user's files that it may lie in


class Node:
    """A step with its paths spelt as text, which is what receipts and digests use."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self.name = step.name
        self.outputs = _spell(step.outputs)
        self.planned_from: tuple[str, ...] = ()  # the user's files that its declaration rests on

    @cached_property
    def required(self) -> list[str]:
        return _spell(self.step.inputs)

    @cached_property
    def inputs(self) -> list[str]:
        return self.required + _spell(self.step.optional)

    @cached_property
    def wiring(self) -> str:
        step = self.step
        keys = [*step.inputs, *step.optional, *step.outputs]
        return digest_text("\0".join([step.action, *keys, *self.inputs, *self.outputs]))


class Plan:
    def __init__(self, document: Document | None = None, strict: bool = False) -> None:
        self.document = document
        self.strict = strict
        self.subjects: tuple[str, ...] = ()
        self.nodes: dict[str, Node] = {}
        self.producers: dict[str, Node] = {}
        self.problems: list[Problem] = []
        self.blocked: dict[Node, Problem] = {}
        self.watched: dict[str, str] = {}

    def watch(self, paths: Iterable[str]) -> None:
        self.watched |= {path: fingerprint(path) for path in paths}

    def outdated(self) -> bool:
        """Whether a watched file has changed since."""
        return any(fingerprint(path) != before for path, before in self.watched.items())

    def subject_of(self, node: Node) -> str | None:
        name = f"{node.name}:".split(":")[1]
        return name if name in self.subjects else None

    def problems_of(self, nodes: Iterable[Node]) -> list[Problem]:
        return list(dict.fromkeys(self.blocked[node] for node in nodes if node in self.blocked))

    def own_inputs(self, nodes: Iterable[Node]) -> list[str]:
        """The user's files that these steps read."""
        paths = dict.fromkeys(
            p for node in nodes if node not in self.blocked for p in node.required
        )
        return [path for path in paths if not self.producer(path)]

    def grounds(self, nodes: Iterable[Node]) -> list[str]:
        """The user's files that must be final before these steps run."""
        nodes = [node for node in nodes if node not in self.blocked]
        planned_from = dict.fromkeys(path for node in nodes for path in node.planned_from)
        return [*planned_from, *self.own_inputs(nodes)]

    def add(self, step: Step) -> Node:
        node = Node(step)
        if self.nodes.setdefault(node.name, node) is not node:
            raise ValueError(f"two steps are named {node.name}")
        for path in node.outputs:
            if (other := self.producers.setdefault(path, node)) is not node:
                raise ValueError(f"{other.name} and {node.name} both write {path}")
        return node

    def producer(self, path: str) -> Node | None:
        """The step that writes this path, or the folder that it is in."""
        while path and path not in self.producers:
            path = path.rpartition("/")[0]
        return self.producers.get(path)

    def makers(self, paths: list[str]) -> list[Node]:
        return [node for node in dict.fromkeys(map(self.producer, paths)) if node]

    def needed(self, goals: Iterable[Node]) -> dict[Node, list[Node]]:
        """The goals and all that they need, each after the steps that it waits for."""
        wanted = dict.fromkeys(goals)
        waiting = list(wanted)
        while waiting:
            for maker in self.makers(waiting.pop().required):
                if maker not in wanted:
                    wanted[maker] = None
                    waiting.append(maker)

        ordered: dict[Node, list[Node]] = {}

        def visit(node: Node) -> None:
            if node not in ordered:
                before = [maker for maker in self.makers(node.inputs) if maker in wanted]
                for maker in before:
                    visit(maker)
                ordered[node] = before

        for node in wanted:
            visit(node)
        return ordered


def _spell(files: Files) -> list[str]:
    return [path.as_posix() for path in paths_of(files)]
