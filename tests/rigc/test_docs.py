import re
from pathlib import Path

import pytest

import rigc
from rigc.runtime import load_skeleton
from rigc.validation.assertions import ASSERTIONS
from tests.rigc.fish import SIZES, paint

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = (DOCS / "rigc-specs.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)```", GUIDE, re.M | re.S))


def test_every_example_of_the_guide_is_a_named_file():
    assert GUIDE.count("```json") + GUIDE.count("```text") == len(FILES) > 0


@pytest.mark.parametrize("example", sorted({name.split("/")[0] for name in FILES}))
def test_example_builds_without_a_warning(tmp_path, example):
    folder = tmp_path / example
    paint(folder / "art", SIZES | {"sheet": (64, 64)})
    for name, text in FILES.items():
        if name.startswith(f"{example}/"):
            (tmp_path / name).write_text(text, encoding="utf-8")
    specs = {path.stem: path for path in folder.glob("*.json")}
    assert rigc.build(**specs, out=folder / "out").warnings == []
    skeleton = load_skeleton(folder / "out")
    assert len(skeleton.pose().draws()) == len(skeleton.slots)


def test_the_manual_lists_every_assertion_with_its_kind():
    manual = (DOCS / "rigc.md").read_text(encoding="utf-8")
    kinds = {"V": "validity", "R": "renderer", "T": "archetype"}
    listed = {name: kinds[kind] for name, kind in re.findall(r"\| `(A\d\d_\w+)` \| (\w)", manual)}
    assert listed == {name: kind for name, (kind, _) in ASSERTIONS.items()}
