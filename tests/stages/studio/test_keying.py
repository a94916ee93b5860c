import numpy as np
import pytest
from foundrig.pipeline.settings import SubjectSettings
from foundrig.poses.library import user_clip
from foundrig.poses.solve import solve
from foundrig.studio.keying import dragged, grips, set_key
from foundrig.studio.rebodying import change_body

from tests.figures import figure

KEYS = [{"at": 0}, {"at": 1, "tail": 40, "step": {"front": 0.1}}, {"at": 2, "neck": 10}]


def subject(**more):
    return SubjectSettings.model_validate({"source": "a.png", **more})


def with_key(settings, name, time, values):
    keyed = set_key(settings, name, time, values)
    clip = {"keys": keyed["keys"]} | ({"from": keyed["base"]} if keyed["base"] else {})
    return subject(body=settings.body, clips={name: clip})


def places(character, settings, name, time):
    clip = user_clip(character, name, settings.clips[name], settings)
    return grips(character, solve(character, clip.pose_at(time)))


@pytest.mark.parametrize("name", ["own", "walk"])
@pytest.mark.parametrize(
    ("chain", "values"),
    [
        ("hind_near", {("lift", "hind_near"): 0.12, ("step", "hind_near"): 0.08}),
        ("head", {("neck", ""): 25, ("head", ""): -15}),
        ("tail", {("tail", ""): -30, ("whip", ""): 20}),
    ],
)
def test_the_saved_key_brings_a_dragged_chain_to_a_place_that_it_can_reach(name, chain, values):
    dog, settings = figure("dog"), subject(clips={"own": {"keys": KEYS}})
    target = places(dog, with_key(settings, name, 0.4, values), name, 0.4)[chain]
    found, _ = dragged(dog, settings, name, 0.4, dog.skeleton.chain(chain), target)
    reached = places(dog, with_key(settings, name, 0.4, found), name, 0.4)[chain]
    assert np.linalg.norm(reached - target) < 0.01 * dog.height


def test_a_new_key_moves_nothing_else_at_its_moment_nor_any_other_key():
    dog, before = figure("dog"), subject(clips={"own": {"keys": KEYS}})
    after = with_key(before, "own", 0.5, {("neck", ""): 30})
    for time in (0, 0.5, 1, 2):
        old, new = (places(dog, each, "own", time) for each in (before, after))
        moved = {name for name in old if not np.allclose(old[name], new[name], atol=0.2)}
        assert moved == ({"head"} if time == 0.5 else set())


def test_another_body_drops_only_what_names_the_old_ones_parts():
    keys = [{"at": 1, "neck": 5, "lift": {"front": 1, "near": 1}, "step": {"hind": 1}}]
    clips = {"own": {"keys": keys}, "walk": {"speed": 2}, "trot": {"speed": 2}}
    changes = change_body("a", subject(clips=clips), "biped")
    assert {tuple(place[2:]): value for place, value in changes} == {
        ("body",): "biped",
        ("clips", "own", "keys"): [{"at": 1, "neck": 5, "lift": {"near": 1}}],
        ("clips", "trot"): None,
    }
