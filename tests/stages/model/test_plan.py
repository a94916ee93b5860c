import json

import pytest
from foundrig.bodies import BUILT_IN
from foundrig.model.anatomy import Anatomy, Handle
from foundrig.model.plan import BodyPlan
from foundrig.plumbing.errors import InputError
from foundrig.settings.plans import read_plan

from tests.figures import manuals_plan


def anatomy(without=(), **fields):
    plan = read_plan("quadruped")
    joints = {name: (i, i * i % 17) for i, name in enumerate(plan.joints) if name not in without}
    return Anatomy(plan, "right", 1, joints, **fields)


@pytest.mark.parametrize("body", BUILT_IN)
def test_a_plan_survives_handles_json(body):
    plan = read_plan(body)
    assert BodyPlan.model_validate(json.loads(json.dumps(plan.to_json()))) == plan


def test_a_quadrupeds_legs_have_four_bones_that_bend_in_turn():
    chains = read_plan("quadruped").chains
    assert chains["front_far"].joints == tuple(
        f"front_far_{joint}" for joint in ("top", "elbow", "knee", "ankle", "foot")
    )
    assert [segment.bend for segment in chains["front_near"].segments] == [0, 1, -1, 0]
    assert [segment.bend for segment in chains["hind_near"].segments] == [0, -1, 1, 0]


def test_a_missing_joint_joins_two_segments_and_a_missing_tip_drops_the_chain():
    skeleton = anatomy(without=("neck_3", "hind_far_foot")).skeleton
    assert skeleton.names[skeleton.parents[skeleton.names.index("head")]] == "neck_2"
    assert [leg.name for leg in skeleton.legs] == ["front_near", "front_far", "hind_near"]


def test_a_users_handle_keeps_a_name_that_the_plan_also_has():
    own = anatomy(added=(Handle("neck_2", "point", ("neck_2",), "head"),))
    assert own.skeleton.names.count("neck_2") == 1 and own.handles[-1].kind == "point"
    assert Anatomy.from_json(json.loads(json.dumps(own.to_json()))).handles == own.handles


@pytest.mark.parametrize(
    ("typed", "mistyped", "at", "message"),
    [
        ("version: 1", "version: 2", "version: 2", "reads version 1"),
        ("attach: shell_2", "attach: shel", "fore:", "shell, shell_2"),
        ("role: trunk", "role: tail", "  shell:", "first chain is the trunk"),
        ("role: leg", "role: claw", "role: claw", "'wing'"),
        (", points: forward", "", "attach: shell\n", "points: forward"),
        ("bone: shell_2", "bone: shell", "bone: shell, limits", "is taken"),
        ("bone: shell_2", "bone: my shell", "my shell", "letters, digits"),
        ("rear_far: 0.5, ", "", "footfalls", "one phase for each leg"),
        ("pitch: 1", "lift: {claw: 0.1}", "idle:", "rear_near"),
        ("[-10, 10]", "[10, 20]", "[10, 20]", "hold 0"),
        ("    duration: 2\n", "", "idle:", "no length"),
        ("depth: 2", "shapes: {fold: [0, 0]}", "middle:", "each of the 3 segments"),
    ],
)
def test_a_wrong_plan_gets_its_file_line_and_fix(tmp_path, typed, mistyped, at, message):
    text = manuals_plan().replace(typed, mistyped)
    (tmp_path / "crab.yaml").write_text(text, encoding="utf-8")
    line = text[: text.index(at)].count("\n") + 1
    with pytest.raises(InputError, match=rf"crab.yaml, line {line}: ") as error:
        read_plan(tmp_path / "crab.yaml")
    assert message in str(error.value)


def test_a_plan_past_the_limits_is_refused(tmp_path):
    more = "".join(f"  leg{number}: *leg\n" for number in range(12))
    (tmp_path / "crab.yaml").write_text(manuals_plan().replace("clips:", f"{more}clips:"), "utf-8")
    with pytest.raises(InputError, match=r"31 chains.* limits are 24 and 96"):
        read_plan(tmp_path / "crab.yaml")
