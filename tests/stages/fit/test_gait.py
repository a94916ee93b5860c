import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from foundrig.fit.gait import CapturedGait, write_gait
from foundrig.fit.retarget import gait_of, retarget
from foundrig.model.kinematics import articulate
from foundrig.model.motion import Motion
from foundrig.plumbing.errors import InputError
from foundrig.poses.pose import Pose
from foundrig.poses.solve import solve
from foundrig.settings.document import read_document

from tests.rigs import character_of


def wagging(character):
    """Three samples, in which each bone of the last chain that is no leg turns further."""
    skeleton = character.skeleton
    rotations = np.zeros((3, len(skeleton)))
    chain = [each for each in skeleton.chains if each.role != "leg"][-1]
    rotations[1, chain.bones] = 0.6 * character.forward / len(chain.bones)
    contacts = np.ones((3, len(skeleton.legs)), bool)
    postures = articulate(skeleton, rotations)
    return Motion(np.arange(3.0), postures, contacts=contacts, travel=np.zeros((3, 2))), chain


@pytest.mark.parametrize("name", ["dog", "person", "shape"])
def test_a_saved_gait_gives_back_the_turns_of_its_own_rig(name, tmp_path):
    character = character_of(name)
    motion, chain = wagging(character)
    write_gait(tmp_path / "wag.gait.json", gait_of(character, motion))
    gait = read_document(tmp_path / "wag.gait.json").parse(CapturedGait)
    turns = retarget(gait, character).postures.turns - solve(character, Pose(stand=1)).turns
    assert turns[:, chain.bones] == pytest.approx(motion.postures.turns[:, chain.bones], abs=1e-3)


def test_a_tail_is_lent_to_one_of_fewer_bones_that_faces_the_other_way():
    lender, borrower = character_of("dog"), character_of("mirrored dog")
    motion, tail = wagging(lender)
    chains = [
        replace(c, bones=c.bones[:1], segments=c.segments[:1]) if c.name == tail.name else c
        for c in borrower.skeleton.chains
    ]
    borrower = replace(borrower, skeleton=replace(borrower.skeleton, chains=tuple(chains)))
    turns = retarget(gait_of(lender, motion), borrower).postures.turns
    lent = motion.postures.turns[1, tail.bones]
    assert len(lent) > 1
    own = borrower.skeleton.chain(tail.name).bones[0]
    assert turns[1, own] - turns[0, own] == pytest.approx(-lent.mean(), abs=0.08)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda gait: gait.update(version=2, new=1), r"line 2: version: .*Upgrade Foundrig"),
        (lambda gait: gait.clear(), "this is not a gait"),
        (lambda gait: gait["times"].reverse(), r"times\[0\]: times start at 0"),
        (lambda gait: gait.update(times=[0, 2, 1]), r"times\[2\]: 1 follows 2"),
        (lambda gait: gait["legs"]["hind_far"]["lift"].pop(), "hind_far.lift: there are 2 values"),
        (lambda gait: gait["chains"]["back"]["turns"].pop(), "back.turns: there are 1 lists"),
        (lambda gait: gait.update(rise=[0, float("nan"), 0]), r"line \d+: rise\[1\]"),
    ],
)
def test_a_spoilt_gait_is_refused_by_file_and_place(body, tmp_path, spoil, complaint):
    gait = gait_of(body.character, wagging(body.character)[0]).model_dump(mode="json")
    spoil(gait)
    (tmp_path / "a.gait.json").write_text(json.dumps(gait, indent=1), encoding="utf-8")
    with pytest.raises(InputError, match=f"a.gait.json.*{complaint}"):
        read_document(tmp_path / "a.gait.json").parse(CapturedGait)


def test_a_gait_saved_as_version_1_walks():
    gait = read_document(Path(__file__).with_name("v1.gait.json")).parse(CapturedGait)
    dog = character_of("dog")
    motion = retarget(gait, dog)
    legs = [dog.skeleton.lengths[leg.bones[:-1]].sum() for leg in dog.skeleton.legs]
    assert motion.loop and motion.duration == 1
    assert motion.speed == pytest.approx(1.3275 * np.mean(legs))
