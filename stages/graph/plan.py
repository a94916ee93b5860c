"""The steps of a project, linked by the files that they name."""

from collections.abc import Iterable
from functools import cached_property

from ..plumbing.step import Files, Step, paths_of
from .digests import digest_text


class Node:
    """A step with its paths spelt as text, which is what receipts and digests use."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self.name = step.name
        self.outputs = _spell(step.outputs)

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
    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.producers: dict[str, Node] = {}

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
