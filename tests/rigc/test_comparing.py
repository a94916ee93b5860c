import random

import pytest

import rigc
from rigc.measures import in_order
from tests.rigc.fish import GONE, Fish, edit, save

SKIN = "skins.0.attachments"


def scores(report):
    blocks = [b for s in report["sections"] for b in (s, s.get("nameAgnostic")) if b]
    for block in blocks:
        ratios = [measure["ratio"] for measure in block["measures"]]
        assert block["ratio"] == pytest.approx(sum(ratios) / len(ratios))
    return {m["id"]: (m["matched"], m["total"]) for b in blocks for m in b["measures"]}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"bones.1.x": 5, "animations.flap.bones.fin.rotate.1.value": 99}, {}),
        ({"events.splash.float": 0, "slots.1.blend": "normal"}, {}),
        (
            {"bones.4.name": "aim"},
            {
                "bones.names": (6, 8),
                **dict.fromkeys(("bones.parent_by_name", "bones.order"), (6, 7)),
                **dict.fromkeys(("bones.length_present", "bones.inherit_present"), (6, 7)),
            },
        ),
        (
            {"bones.4.parent": "tip"},
            {
                **dict.fromkeys(("bones.parent_by_name", "bones.depth_histogram"), (6, 7)),
                "bones.agnostic.depth_histogram": (6, 7),
                **dict.fromkeys(
                    ("bones.degree_sequence", "bones.agnostic.degree_sequence"), (5, 7)
                ),
                **dict.fromkeys(
                    ("bones.agnostic.shape_histogram", "bones.agnostic.order_shape"), (4, 7)
                ),
                **dict.fromkeys(
                    ("slots.agnostic.bone_binding_shape", "slots.agnostic.order_shape"), (6, 7)
                ),
            },
        ),
        (
            {"slots.1.blend": "screen", "slots.5.color": GONE, "slots.5.attachment": "shut"},
            dict.fromkeys(("slots.blend", "slots.color_present", "slots.attachment"), (6, 7)),
        ),
        (
            {
                f"{SKIN}.body.body.vertices": [0] * 8,
                f"{SKIN}.body.body.hull": 3,
                f"{SKIN}.fin.fin.width": 1,
            },
            dict.fromkeys(
                ("attachments.mesh_weighted", "attachments.mesh_hull", "attachments.region_size"),
                (2, 3),
            ),
        ),
        ({"constraints.0.target": "lip"}, {"constraints.refs": (2, 3)}),
        ({"events.splash.int": 3}, {"events.payloads": (1, 2)}),
        ({"animations.flap.bones.fin.rotate.1.time": 0.5}, {"animations.duration": (1, 2)}),
        (
            {"animations.swim.drawOrder": GONE},
            {
                "animations.timeline_kinds": (12, 13),
                **dict.fromkeys(("animations.key_counts", "animations.curve_kinds"), (23, 25)),
                "animations.draw_order": (1, 2),
            },
        ),
    ],
)
def test_a_change_moves_only_its_measures(tmp_path, changes, expected):
    fish = Fish(tmp_path)
    changed = save(tmp_path / "changed.json", edit(fish.build(), changes))
    found = scores(rigc.diff(changed, fish.out))
    assert len(found) == 49
    assert {name: score for name, score in found.items() if score[0] != score[1]} == expected


def test_nothing_against_nothing_is_1_with_a_note(tmp_path):
    empty = save(tmp_path / "empty.json", {})
    measures = [m for s in rigc.diff(empty, empty)["sections"] for m in s["measures"]]
    assert all(measure["ratio"] == 1 and measure["note"] for measure in measures)


def test_common_subsequence_matches_the_plain_table():
    rng = random.Random(0)
    for _ in range(200):
        ours, theirs = (rng.choices("abcdefg", k=rng.randrange(12)) for _ in range(2))
        row = [0] * (len(theirs) + 1)
        for item in ours:
            above = row.copy()
            for j, other in enumerate(theirs):
                row[j + 1] = above[j] + 1 if item == other else max(row[j], above[j + 1])
        assert in_order(ours, theirs)[0] == row[-1]
