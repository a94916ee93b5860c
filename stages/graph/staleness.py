"""Whether a step must run, and why, from its receipt and the files as they are now."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

from .code import code_digest, code_files
from .digests import ABSENT, Digests, digest_text
from .libraries import library_versions
from .plan import Node, Plan
from .receipts import Receipt, Receipts
from .state import CODE, DIGESTS, replace_text

PROVISIONAL = "it made do without something, which may be there now"


class Inspector:
    def __init__(self, plan: Plan, receipts: Receipts) -> None:
        self.plan = plan
        self._receipts = receipts
        self.digests = Digests({})
        with contextlib.suppress(FileNotFoundError, ValueError):
            self.digests = Digests(json.loads(DIGESTS.read_bytes()))

    def reasons(self, node: Node) -> Iterator[str]:
        """Nothing if the step is fresh. Cheap checks come first."""
        receipt = self._receipts.get(node.name)
        if receipt is None:
            yield "it has not been built"
            return
        if receipt.forgotten:
            yield "`doit forget` named it"
        if receipt.settings != (settings := settings_of(node)):
            yield from _changed_settings(receipt.settings, settings)
        if receipt.code != code_digest(node.step.action):
            yield f"its code changed: {_changed_code(receipt, node)}"
        yield from _changed_facts(receipt.facts, node.step.facts)
        if receipt.libraries != (libraries := library_versions(node.step.action)):
            # Taking a library away, torch say, does not spoil what it made.
            yield from _changed_facts(receipt.libraries, receipt.libraries | libraries)
        if receipt.wiring != node.wiring:
            yield from _changed_wiring(receipt, node)
        for path in node.inputs:
            digest = self.input_digest(path)
            if receipt.inputs.get(path, digest) != digest:
                yield f"input {path} {'is missing' if digest == ABSENT else 'changed'}"
        for path, written in receipt.outputs.items():
            if (digest := self.digests.of(path)) != written:
                yield f"output {path} {'is missing' if digest == ABSENT else 'was altered'}"
        if receipt.provisional:
            yield PROVISIONAL

    def input_digest(self, path: str) -> str:
        maker = self.plan.producers.get(path)
        receipt = self._receipts.get(maker.name) if maker else None
        if receipt is None or path in receipt.outputs:
            return self.digests.of(path)
        # A built folder counts as the files that the build put there, and no others.
        files = [file for file in receipt.outputs if file.startswith(f"{path}/")]
        return digest_text(str([(file, self.digests.of(file)) for file in files]))

    def save(self) -> None:
        if self.digests.changed:
            used = {p for r in self._receipts.values() for p in (*r.inputs, *r.outputs)}
            known = self.digests.known.copy()
            kept = {p: v for p, v in known.items() if p in used or p.rpartition("/")[0] in used}
            replace_text(DIGESTS, json.dumps(kept))


def settings_of(node: Node) -> str:
    """As JSON text, not data, because the order of a user's mapping can reach an output."""
    return node.step.settings.model_dump_json() if node.step.settings else "{}"


def record_code(node: Node) -> str:
    """Keep the list of files behind a code digest, so that a change can be named later."""
    digest = code_digest(node.step.action)
    if not (CODE / digest).exists():
        CODE.mkdir(exist_ok=True)
        replace_text(CODE / digest, json.dumps(code_files(node.step.action)))
    return digest


def _changed_code(receipt: Receipt, node: Node) -> str:
    before = {}
    with contextlib.suppress(FileNotFoundError, ValueError):
        before = json.loads((CODE / receipt.code).read_bytes())
    changed = before.items() ^ code_files(node.step.action).items()
    return ", ".join(sorted({name for name, _ in changed})[:5])


def _changed_facts(before: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    for name in {**before, **now} if before != now else ():
        if before.get(name) != now.get(name):
            yield f"{name} changed from {before.get(name, 'none')} to {now.get(name, 'none')}"


def _changed_wiring(receipt: Receipt, node: Node) -> list[str]:
    inputs = dict.fromkeys(node.inputs)
    added = [f"input {path} is new" for path in inputs if path not in receipt.inputs]
    removed = [f"input {path} is no longer used" for path in receipt.inputs if path not in inputs]
    return added + removed or ["its list of files changed"]


def _changed_settings(before: str, now: str) -> list[str]:
    changes = _differences(json.loads(before), json.loads(now), "")
    return list(changes) or ["the order of its settings changed"]


def _differences(before: Any, now: Any, place: str) -> Iterator[str]:
    if isinstance(before, list) and isinstance(now, list) and dict in map(type, now):
        before, now = dict(enumerate(before)), dict(enumerate(now))
    if isinstance(before, dict) and isinstance(now, dict):
        for key in before | now:
            yield from _differences(before.get(key), now.get(key), f"{place}.{key}")
    elif before != now:
        old, new = (json.dumps(value, ensure_ascii=False)[:80] for value in (before, now))
        yield f"setting {place[1:]} changed from {old} to {new}"
