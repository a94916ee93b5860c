"""Change values in a person's YAML, and keep its comments, order, spelling and encoding."""

import codecs
import copy
import io
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from yaml import YAMLError as NotYaml

from ..plumbing.errors import InputError
from ..settings.yaml_tree import YamlError, read_tree

Place = Sequence[str | int]
Change = tuple[Place, Any]  # None removes the key, and any mapping that this leaves empty

_BY_FRAME = ("overrides", "replace")
_MEANINGFUL_WHEN_EMPTY = ("sam", "colour", "drawing")
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_COMMENT = re.compile(r"(?:^|\s)(#.*)$")


def edited(source: bytes, changes: Sequence[Change]) -> bytes:
    r"""Return the file with these changes. Raises InputError if they would alter anything else.

    >>> edited(b"a:  1  # one\n", [(["b", "c"], [2, 3])])
    b'a:  1  # one\nb:\n  c: [2, 3]\n'
    """
    mark = next((mark for mark in _MARKS if source.startswith(mark)), b"")
    encoding = _MARKS.get(mark, "utf-8")
    text = source.removeprefix(mark).decode(encoding)
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = re.sub(r"\r\n?", "\n", text)
    wanted = read_tree(source).plain()
    yaml = _writer(text)
    try:
        tree = yaml.load(text) or CommentedMap()
    except YAMLError as error:
        raise _by_hand(str(error).splitlines()[0]) from None
    before = _dump(yaml, tree) if tree else ""
    for place, value in changes:
        _change(wanted, place, value, styled=False)
        _change(tree, place, value, styled=True)
    after = _dump(yaml, tree)
    for candidate in (_merged(text, before, after), _merged(before, before, after)):
        if _means(candidate, wanted):
            return mark + candidate.replace("\n", line_end).encode(encoding)
    raise _by_hand("an &anchor or a << shares this value with another place")


def _by_hand(reason: str) -> InputError:
    return InputError(f"pipeline.yaml was not changed: {reason}. Make this edit in a text editor")


def _means(text: str, wanted: Any) -> bool:
    try:
        return bool(read_tree(text.encode()).plain() == wanted)
    except (YamlError, NotYaml):
        return False


def _writer(text: str) -> YAML:
    indents = re.findall(r"^( +)[^\s#]", text, re.MULTILINE)
    indent = max(len(indents[0]), 2) if indents else 2
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 1_000_000
    yaml.indent(mapping=indent, sequence=indent + 2, offset=indent)
    return yaml


def _dump(yaml: YAML, tree: Any) -> str:
    stream = io.StringIO()
    yaml.dump(tree, stream)
    return stream.getvalue()


def _merged(original: str, before: str, after: str) -> str:
    """Return `after`, with untouched lines as they were typed and with no comment lost."""
    typed, old, new = (text.splitlines() for text in (original, before, after))
    typed = typed if len(typed) == len(old) else old
    lines = []
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "equal":
            lines += typed[a:b]
            continue
        for line in typed[a:b]:
            comment = _COMMENT.search(re.sub(r"\"[^\"#]*#[^\"]*\"", "", line))
            if comment and after.count(comment[1]) < before.count(comment[1]):
                lines.append(line[: len(line) - len(line.lstrip())] + comment[1])
        lines += new[c:d]
    return "\n".join(lines) + "\n"


def _change(node: Any, place: Place, value: Any, styled: bool, parent: object = None) -> None:
    key = _key(node, place[0], parent in _BY_FRAME)
    if len(place) == 1:
        if value is not None:
            node[key] = _updated(node.get(key), value) if styled else copy.deepcopy(value)
        elif key in node:
            del node[key]
        return
    child = node.get(key)
    if not isinstance(child, dict):
        if value is None:
            return
        child = node[key] = CommentedMap() if styled else {}
    elif styled and _is_borrowed(node, key):
        child = node[key] = _styled(_plain(child))
    _change(child, place[1:], value, styled, place[0])
    if not child and place[0] not in _MEANINGFUL_WHEN_EMPTY:
        del node[key]


def _is_borrowed(node: CommentedMap, key: object) -> bool:
    """Whether a value may stand elsewhere too. It is copied, so that the others keep theirs."""
    return bool(node[key].anchor.value) or key not in dict(node.non_merged_items())


def _key(node: dict[Any, Any], wanted: str | int, by_frame: bool) -> Any:
    """Return the key as the file spells it: frame f007 may be 7, and nose may be Nose."""

    def plain(key: object) -> str:
        text = str(key).casefold()
        return text.lstrip("f0") if by_frame else text

    return next((key for key in node if plain(key) == plain(wanted)), str(wanted))


def _updated(old: Any, value: Any) -> Any:
    """A list keeps the items that stay, and so their comments."""
    if not (isinstance(old, CommentedSeq) and isinstance(value, list)) or old.anchor.value:
        return _styled(value)
    if not value or old.fa.flow_style():
        return _styled(value, flow=True)
    del old[len(value) :]
    for index, item in enumerate(value):
        if index == len(old):
            old.append(_styled(item, flow=True))
        elif _plain(old[index]) != item:
            old[index] = _styled(item, flow=True)
    return old


def _styled(value: Any, flow: bool = False) -> Any:
    """Points and the items of lists take one line each."""
    node: Any
    if isinstance(value, dict):
        node = CommentedMap((key, _styled(each, flow)) for key, each in value.items())
    elif isinstance(value, list):
        node = CommentedSeq(_styled(each, flow=True) for each in value)
        flow = flow or not any(isinstance(each, dict) for each in value)
    else:
        return value
    if flow:
        node.fa.set_flow_style()
    return node


def _plain(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: _plain(each) for key, each in node.items()}
    return [_plain(each) for each in node] if isinstance(node, list) else node
