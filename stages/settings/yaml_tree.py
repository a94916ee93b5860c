"""YAML bytes to plain data that remembers each value's line and spelling.

Scalars follow YAML 1.2, so that 010 is ten and 0-40:5 is text. Keys are always text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

MAX_DEPTH = 40
MAX_VALUES = 200_000  # counted with every alias expanded

_INTEGER = re.compile(r"[-+]?\d{1,30}", re.ASCII)
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}


class YamlError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class YamlNode:
    value: Any  # a scalar, a list of nodes or a dict of nodes
    line: int
    text: str = ""  # a scalar as it was typed
    size: int = 1
    depth: int = 0

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value


def read_tree(source: bytes) -> YamlNode:
    """Raises YamlError, or PyYAML's own errors for text that is not YAML."""
    reader = _Reader(yaml.parse(source, Loader=yaml.CSafeLoader))
    documents = [node for node in reader.documents() if node.value is not None]
    if len(documents) > 1:
        raise YamlError(documents[1].line, "a second document starts here. Remove the --- above")
    return documents[0] if documents else YamlNode({}, 1)


class _Reader:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, YamlNode] = {}
        self._count = 0

    def documents(self) -> Iterator[YamlNode]:
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                yield self._node(next(self._events), 0)

    def _node(self, event: Any, depth: int) -> YamlNode:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise YamlError(line, f"*{event.anchor} names no earlier &anchor. Quote it as text")
            node = self._anchors[event.anchor]
            self._spend(node.size, depth + node.depth, line)
            return node
        self._spend(1, depth, line)
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise YamlError(line, "a value that starts with ! is a YAML tag. Quote it as text")
        if isinstance(event, yaml.ScalarEvent):
            node = YamlNode(_scalar(event), line, event.value)
        else:
            children = self._children(depth + 1)
            node = YamlNode(
                children if isinstance(event, yaml.SequenceStartEvent) else _mapping(children),
                line,
                size=1 + sum(child.size for child in children),
                depth=1 + max((child.depth for child in children), default=0),
            )
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _children(self, depth: int) -> list[YamlNode]:
        children = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            children.append(self._node(event, depth))
        return children

    def _spend(self, size: int, depth: int, line: int) -> None:
        self._count += size
        if depth > MAX_DEPTH:
            raise YamlError(line, f"nesting is past the limit of {MAX_DEPTH} levels. Flatten it")
        if self._count > MAX_VALUES:
            raise YamlError(
                line, f"with aliases expanded, this is past the limit of {MAX_VALUES:,} values"
            )


def _scalar(event: Any) -> Any:
    text = event.value
    if event.style or event.tag:
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    if len(text) < 100 and _DECIMAL.fullmatch(text):
        return float(text)
    return _WORDS.get(text.lower(), text)


def _mapping(children: list[YamlNode]) -> dict[str, YamlNode]:
    merged: dict[str, YamlNode] = {}
    own: dict[str, YamlNode] = {}
    for key, node in zip(children[::2], children[1::2], strict=True):
        if isinstance(key.value, dict | list):
            raise YamlError(key.line, "a key must be a single word or phrase, followed by a colon")
        if key.text in own:
            raise YamlError(
                key.line,
                f'"{key.text}" is repeated; it is also on line {own[key.text].line}. '
                "Keep one, or merge the two",
            )
        if key.text == "<<":
            merged = _inherited(node) | merged
        else:
            own[key.text] = YamlNode(node.value, key.line, node.text, node.size, node.depth)
    return merged | own


def _inherited(node: YamlNode) -> dict[str, YamlNode]:
    sources = node.value if isinstance(node.value, list) else [node]
    if not all(isinstance(source.value, dict) for source in sources):
        raise YamlError(node.line, "<< merges mappings. Give it an alias of one, such as *dog")
    return {key: value for source in reversed(sources) for key, value in source.value.items()}
