"""The synthetic dog and person come from another generator than the training pictures."""

import numpy as np
import pytest
from foundrig.landmarks.crop import MAP_SIDE
from foundrig.landmarks.detect import detect
from foundrig.landmarks.heads import SHIPPED
from foundrig.landmarks.names import JOINTS, twin

from tests.synthetic import DOG, PERSON

FRAME = 12


def peak(sighting, joint, facing=None):
    cells = sighting.maps(facing).joints[joint]
    return sighting.crop.to_picture(np.unravel_index(cells.argmax(), cells.shape)[::-1])


def cut_out(movie):
    picture = movie.cutout(FRAME)
    return picture, picture[..., 3] >= 128


@pytest.fixture(scope="module")
def dog():
    movie = DOG.scaled(0.6)
    return movie, *cut_out(movie)


@pytest.fixture(scope="module")
def seen(dog, backbone):
    return detect(*dog[1:], backbone)


def test_a_dog_is_seen_with_its_joints_on_their_own_sides(dog, seen):
    movie, _, mask = dog
    assert (seen.body, seen.facing) == ("quadruped", "right")
    errors = {
        name: np.linalg.norm(peak(seen, name) - point) / np.sqrt(mask.sum())
        for name, point in movie.pivots(FRAME).items()
        if name in JOINTS
    }
    assert len(errors) == 26
    assert not {name: error for name, error in errors.items() if error > 0.2}


def test_limb_maps_name_the_leg_that_each_foot_is_on(dog, seen):
    for leg in ("front_near", "front_far", "hind_near", "hind_far"):
        column, row = seen.crop.to_map(dog[0].pivots(FRAME)[f"{leg}_ankle"]).round().astype(int)
        assert max(seen.side.parts, key=lambda part: seen.side.parts[part][row, column]) == leg


def test_chances_sum_to_one(seen):
    assert sum(seen.bodies.values()) == pytest.approx(1) == sum(seen.facings.values())
    for maps in (seen.side, seen.front):
        assert np.sum(list(maps.joints.values()), axis=(1, 2)) == pytest.approx(1, abs=1e-4)
        assert sum(maps.parts.values())[MAP_SIDE // 2, MAP_SIDE // 2] == pytest.approx(1)


def test_a_person_is_a_biped(backbone):
    assert detect(*cut_out(PERSON.scaled(0.6)), backbone).body == "biped"


def test_the_outline_alone_gives_the_body_and_ignores_the_picture(dog):
    movie, picture, mask = dog
    blind = detect(picture, mask, None)
    assert (blind.body, blind.facing) == ("quadruped", "right")
    assert (
        np.linalg.norm(peak(blind, "nose") - movie.joints(FRAME)["nose"]) < 0.1 * mask.sum() ** 0.5
    )
    assert detect(255 - picture, mask, None).facings == blind.facings


def test_a_mirror_keeps_near_from_the_side_and_exchanges_it_from_the_front(dog):
    _, picture, mask = dog
    one, other = detect(picture, mask, None), detect(picture[:, ::-1], mask[:, ::-1], None)
    assert other.facings["left"] == pytest.approx(one.facings["right"], abs=0.02)
    for name in ("nose", "hind_near_foot", "front_far_knee"):
        assert other.side.joints[name][:, ::-1] == pytest.approx(one.side.joints[name], abs=0.02)
        assert other.front.joints[twin(name)][:, ::-1] == pytest.approx(
            one.front.joints[name], abs=0.02
        )


@pytest.mark.parametrize("shape", [(1, 1), (1, 3000), (2000, 2), (50, 50)])
def test_any_mask_gives_finite_maps(shape):
    sighting = detect(np.zeros((*shape, 3), np.uint8), np.ones(shape, bool), None)
    assert np.isfinite(list(sighting.side.joints.values())).all()


def test_the_heads_are_small():
    assert SHIPPED.stat().st_size < 5e6
