import numpy as np
import pytest
from foundrig.model.kinematics import local_rotations, posed_tails, skin, skin_matrices
from foundrig.model.moves import PoseSettings
from foundrig.poses.limits import joint_limits
from foundrig.poses.pose import Pose, blend, of_limb
from foundrig.poses.solve import solve
from hypothesis import given
from hypothesis import strategies as st

from tests.figures import figure


def end_of(character, bone, **channels):
    """Forwards and upwards, in body heights."""
    tails = posed_tails(character.skeleton, solve(character, Pose(**channels)))
    return tails[character.skeleton.names.index(bone)] * (character.forward, 1) / character.height


def moved(character, bone, **channels):
    return end_of(character, bone, **channels) - end_of(character, bone)


@pytest.mark.parametrize(
    "name", ["dog", "mirrored dog", "head-on dog", "person", "walker", "bird", "fish", "shape"]
)
def test_the_empty_pose_is_the_picture(name):
    character = figure(name)
    matrices = skin_matrices(character.skeleton, solve(character, Pose()))
    posed = skin(character.vertices, character.weights, matrices)
    assert np.abs(posed - character.vertices).max() < 1e-3


@pytest.mark.parametrize("name", ["dog", "mirrored dog"])
def test_channels_mean_the_same_whichever_way_it_faces(name):
    dog = figure(name)
    assert moved(dog, "head", neck=20)[1] > 0.05
    assert moved(dog, "tail_end", tail=20)[1] > 0.03
    assert moved(dog, "head", push=1)[0] > 0.05
    assert moved(dog, "front_near_foot", swing={"front": 20})[0] > 0.08
    assert moved(dog, "hind_near_foot", swing={"front": 20}) == pytest.approx(0, abs=1e-5)
    assert moved(dog, "back", crouch=1)[1] < -0.08
    assert moved(dog, "hind_far_foot", crouch=1) == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("name", ["dog", "mirrored dog"])
def test_each_joint_of_a_leg_bends_its_own_way(name):
    dog = figure(name)
    assert moved(dog, "hind_near_upper", crouch=1)[0] > 0.02  # the stifle
    assert moved(dog, "hind_near_middle", crouch=1)[0] < -0.02  # the hock
    assert moved(dog, "front_near_upper", crouch=1)[0] < -0.02  # the elbow
    assert moved(dog, "front_near_middle", lift={"front": 0.1})[0] > 0.02  # the carpus


def test_a_back_arches_between_its_ends():
    dog = figure("dog")
    assert moved(dog, "back", arch=20)[1] > 0.025
    assert abs(moved(dog, "back_2", arch=20)[1]) < 0.003


@pytest.mark.parametrize("name", ["dog", "walking dog"])
def test_lying_puts_the_belly_down_and_the_forepaws_out(name):
    dog = figure(name)
    shoulder, paw = (end_of(dog, bone, stand=1, fold=1) for bone in ("back_2", "front_near_foot"))
    assert shoulder[1] < 1.3 * dog.belly / dog.height
    assert paw[0] > shoulder[0] + 0.1 and abs(paw[1]) < 0.06
    assert end_of(dog, "front_near_foot", stand=1, fold=1, kneel=1)[0] < paw[0] - 0.1
    assert end_of(dog, "head", fold=1, neck=-60, head=-45)[1] > 0


def test_a_dog_sits_on_its_haunches_with_its_forefeet_planted():
    dog = figure("dog")
    assert end_of(dog, "hind_near_middle", stand=1, sit=1)[1] < 0.1
    assert end_of(dog, "back_2", stand=1, sit=1)[1] > 0.85 * end_of(dog, "back_2", stand=1)[1]
    planted = end_of(dog, "front_near_foot", stand=1)
    assert end_of(dog, "front_near_foot", stand=1, sit=1) == pytest.approx(planted, abs=1e-3)


@pytest.mark.parametrize("name", ["dog", "bird"])
def test_grazing_brings_the_muzzle_to_the_ground(name):
    assert end_of(figure(name), "head", stand=1, graze=1)[1] == pytest.approx(0.02, abs=0.01)


def test_a_head_on_view_sinks_without_bending_its_legs_sideways():
    dog = figure("head-on dog")
    assert moved(dog, "back", fold=1)[1] < -0.15
    assert not solve(dog, Pose(fold=1)).turns[[leg.bones[2] for leg in dog.skeleton.legs]].any()


@pytest.mark.parametrize("name", ["person", "walker"])
def test_a_biped_leans_reaches_and_sits(name):
    person, hands = figure(name), ("arm_near_lower", "arm_far_lower")
    assert moved(person, "head", lean=20)[0] > 0.1
    assert max(moved(person, hand, reach=1)[0] for hand in hands) > 0.05
    assert max(end_of(person, hand, hail=1)[1] for hand in hands) > 0.85
    assert moved(person, "hips", sit=1)[1] < -0.12


def within_range(name):
    low, high = PoseSettings.model_fields[name].metadata
    return st.floats(low.ge, high.le)


NUMBERS = [name for name, field in PoseSettings.model_fields.items() if field.metadata]
POSES = st.builds(
    Pose,
    swing=st.dictionaries(st.sampled_from(["front", "near", "all"]), st.floats(-90, 90)),
    lift=st.dictionaries(st.just("far"), st.floats(0, 3)),
    **{name: within_range(name) for name in NUMBERS},
)


@pytest.mark.parametrize("name", ["mirrored dog", "head-on dog", "person", "bird", "fish", "shape"])
@given(pose=POSES)
def test_every_pose_stays_within_the_joints_limits(name, pose):
    character = figure(name)
    posture, limits = solve(character, pose), joint_limits(character)[1:]
    local = local_rotations(character.skeleton, posture.turns)[1:]
    assert np.isfinite(posture.origins).all() and (posture.stretch > 0).all()
    assert (local >= limits[:, 0] - 1e-6).all() and (local <= limits[:, 1] + 1e-6).all()


def test_poses_blend_by_limb():
    half = blend(Pose(neck=10, swing={"front": 20}), Pose(swing={"near": 4}), 0.5)
    chains = figure("dog").plan.chains
    swings = [of_limb(half.swing, chains[leg]) for leg in ("front_near", "hind_far")]
    assert (half.neck, swings) == (5, [12, 0])
