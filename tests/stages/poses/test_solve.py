import numpy as np
import pytest
from foundrig.poses.limits import joint_limits
from foundrig.poses.pose import Pose, blend, of_limb
from foundrig.poses.posture import articulate, rest, skin, skin_matrices
from foundrig.poses.settings import PoseSettings
from foundrig.poses.solve import solve
from hypothesis import given
from hypothesis import strategies as st

from tests.exported import SUBJECTS, puppet_of


def end_of(puppet, bone, **channels):
    index = puppet.index(bone)
    matrix = skin_matrices(puppet, solve(puppet, Pose(**channels)))[index]
    return matrix @ (*puppet.bones[index].end, 1) * (puppet.forward, 1) / puppet.height


def moved(puppet, bone, **channels):
    """Forwards and upwards, in body heights."""
    return end_of(puppet, bone, **channels) - end_of(puppet, bone)


@pytest.mark.parametrize("name", SUBJECTS)
def test_the_empty_pose_is_the_picture(name):
    puppet = puppet_of(name)
    posed = skin(puppet.vertices, puppet.weights, skin_matrices(puppet, solve(puppet, Pose())))
    assert np.abs(posed - puppet.vertices).max() < 1e-6


@pytest.mark.parametrize("name", ["dog", "mirrored dog"])
def test_channels_mean_the_same_whichever_way_it_faces(name):
    dog = puppet_of(name)
    assert moved(dog, "head", neck=20)[1] > 0.05
    assert moved(dog, "tail_end", tail=20)[1] > 0.03
    assert moved(dog, "head", push=1)[0] > 0.05
    assert moved(dog, "front_near_foot", swing={"front": 20})[0] > 0.08
    assert moved(dog, "hind_near_foot", swing={"front": 20}) == pytest.approx(0, abs=1e-6)
    assert moved(dog, "back", crouch=1)[1] < -0.08
    assert moved(dog, "hind_far_foot", crouch=1) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("name", ["dog", "mirrored dog"])
def test_a_carpus_bends_forwards_and_a_hock_back(name):
    dog = puppet_of(name)
    assert moved(dog, "front_near_upper", crouch=1)[0] > 0.03
    assert moved(dog, "hind_near_upper", crouch=1)[0] < -0.03


@pytest.mark.parametrize("name", ["dog", "walking dog"])
def test_lying_puts_the_belly_down_and_the_forepaws_out(name):
    dog = puppet_of(name)
    shoulder, paw = (end_of(dog, bone, stand=1, fold=1) for bone in ("back", "front_near_foot"))
    assert shoulder[1] < 1.3 * dog.belly / dog.height
    assert paw[0] > shoulder[0] + 0.15 and abs(paw[1]) < 0.06
    assert end_of(dog, "head", fold=1, neck=-60, head=-45)[1] > 0.04


def test_a_head_on_view_sinks_without_bending_its_legs_sideways():
    dog = puppet_of("head-on dog")
    assert moved(dog, "back", fold=1)[1] < -0.15
    assert not solve(dog, Pose(fold=1)).turns[[leg.lower for leg in dog.legs]].any()


def test_a_biped_leans_reaches_and_sits():
    person = puppet_of("person")
    assert moved(person, "head", lean=20)[0] > 0.1
    assert max(moved(person, f"arm_{side}_lower", reach=1)[0] for side in ("near", "far")) > 0.1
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


@pytest.mark.parametrize("name", ["mirrored dog", "head-on dog", "person", "shape"])
@given(pose=POSES)
def test_every_pose_stays_within_the_joints_limits(name, pose):
    puppet = puppet_of(name)
    posture, limits = solve(puppet, pose), joint_limits(puppet)
    parents = [bone.parent for bone in puppet.bones[1:]]
    local = posture.turns[1:] - posture.turns[parents]
    assert np.isfinite(posture.origins).all() and (posture.stretch > 0).all()
    assert (local >= limits[1:, 0] - 1e-6).all() and (local <= limits[1:, 1] + 1e-6).all()


def test_a_child_rides_the_end_of_a_stretched_bone():
    dog = puppet_of("dog")
    neck, stretch = dog.index("neck"), rest(dog).stretch
    stretch[neck, 0] = 2
    posture = articulate(dog, 90.0 * (np.arange(len(dog.bones)) == neck), stretch=stretch)
    x, y = np.subtract(dog.bones[neck].end, dog.bones[neck].start)
    assert posture.origins[dog.index("head")] - posture.origins[neck] == pytest.approx(
        (-2 * y, 2 * x)
    )


def test_poses_blend_by_limb():
    half = blend(Pose(neck=10, swing={"front": 20}), Pose(swing={"near": 4}), 0.5)
    assert (half.neck, of_limb(half.swing, "front_near"), of_limb(half.swing, "hind_far")) == (
        5,
        12,
        0,
    )
