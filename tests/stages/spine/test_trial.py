"""A view that is spoilt in any one way loses to the clean one."""

from dataclasses import replace

import numpy as np
import pytest
from foundrig.puppet.stored import write_character
from foundrig.spine import trial
from foundrig.spine.casting import choose_cast
from foundrig.spine.flaws import flaws_of

from tests.rigs import character_of


def with_pieces(character, names, change):
    pieces = (change(each) if each.name in names else each for each in character.pieces)
    return replace(character, pieces=tuple(pieces))


def shredded(dog):
    def comb(piece):
        image = piece.image.copy()
        rows, columns = np.indices(image.shape[:2])
        image[(rows > 0.6 * len(image)) & ((rows // 3 + columns // 3) % 2 == 0), 3] = 0
        return replace(piece, image=image)

    return with_pieces(dog, ("front_near", "hind_near"), comb)


def hidden(dog):
    near = next(piece for piece in dog.pieces if piece.name == "hind_near")
    return with_pieces(dog, ["hind_far"], lambda _: replace(near, name="hind_far"))


def made(dog):
    chains = (replace(c, made=c.name == "hind_far") for c in dog.skeleton.chains)
    return replace(dog, skeleton=replace(dog.skeleton, chains=tuple(chains)))


def sniffing(dog):
    tails = dog.skeleton.tails.copy()
    tails[dog.skeleton.chain("head").bones[0]] = tails[dog.skeleton.chain("front_near").bones[-2]]
    return replace(dog, skeleton=replace(dog.skeleton, tails=tails))


def webbed(dog):
    """Half of the trunk's vertices follow a foot, which shows only once it moves."""

    def bind(piece):
        weights = piece.weights.copy()
        weights[::2] = np.eye(len(dog.skeleton))[dog.skeleton.chain("front_near").bones[-1]]
        return replace(piece, weights=weights)

    return with_pieces(dog, ["body"], bind)


def written(folder, characters):
    paths = {f"f{number:03d}": folder / f"{number}.npz" for number in range(len(characters))}
    for path, character in zip(paths.values(), characters, strict=True):
        write_character(path, character)
    return paths


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (shredded, "shredded"),
        (hidden, "painted in"),
        (made, "made"),
        (sniffing, "against the head"),
        (lambda dog: replace(dog, confidence=0.6), "doubt"),
        (webbed, None),
    ],
)
def test_the_clean_view_wins(tmp_path, spoil, flaw):
    dog = character_of("dog")
    costs = trial.try_views(written(tmp_path, [spoil(dog), dog])).costs
    assert costs["f000"] > costs["f001"] + 0.2
    if flaw:
        assert flaws_of(spoil(dog))[flaw] > flaws_of(dog)[flaw] + 0.2
    else:
        assert flaws_of(spoil(dog)) == pytest.approx(flaws_of(dog), abs=0.02)


def test_only_the_least_flawed_of_many_are_bent(tmp_path):
    dog = character_of("dog")
    paths = written(tmp_path, [replace(dog, confidence=n / 20) for n in range(12)])
    assert sorted(trial.try_views(paths).costs) == list(paths)[-trial.MOST_BENT :]


@pytest.mark.parametrize(("confidence", "main"), [(0.95, "f001"), (0.5, "f000")])
def test_a_fits_view_is_the_main_one_if_it_is_nearly_as_good(tmp_path, confidence, main):
    dog = character_of("dog")
    paths = written(tmp_path, [dog, replace(dog, confidence=confidence)])
    assert choose_cast("dog", paths, None, (), 16, ["f001"]).main == main
