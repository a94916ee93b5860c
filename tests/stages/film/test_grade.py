import numpy as np
import pytest
from foundrig.film.render.alpha_action import matte
from foundrig.film.render.grade import Grader
from foundrig.film.score.scene import Grade


def graded(grade, *colours):
    grader = Grader(Grade.model_validate(grade))
    pixels = np.array([[(*colour, 77) for colour in colours]], np.uint8)
    result = grader.colour(grader.tone(pixels))[0]
    assert (result[:, 3] == 77).all()
    return result[:, :3].astype(int)


@pytest.mark.parametrize(
    ("grade", "before", "after"),
    [
        ({}, (10, 200, 90), (10, 200, 90)),
        ("black and white", (0, 255, 0), (182, 182, 182)),
        ({"exposure": 1}, (100, 0, 250), (137, 0, 255)),  # twice the light, at a gamma of 2.2
        ({"contrast": 2}, (0, 117, 255), (0, 117, 255)),
        ({"contrast": 2}, (59, 59, 186), (30, 30, 220)),
    ],
)
def test_a_grade_gives_known_colours(grade, before, after):
    assert graded(grade, before)[0] == pytest.approx(after, abs=1)


@pytest.mark.parametrize("grade", ["sepia", {"warmth": 1}])
def test_warming_grey_leaves_it_as_bright(grade):
    (colour,) = graded(grade, (120, 120, 120))
    assert colour[0] > colour[1] > colour[2] and colour[0] - colour[2] > 25
    assert colour @ (0.2126, 0.7152, 0.0722) == pytest.approx(120, abs=2)


def test_a_matte_gives_back_the_colour_and_alpha_that_were_laid():
    laid = np.array([[(200, 100, 0, 255), (200, 100, 0, 102), (0, 0, 0, 51), (0, 0, 0, 0)]])
    share = laid[..., 3:] / 255
    over = (np.rint(laid * share + level * (1 - share)).astype(np.uint8) for level in (0, 255))
    assert matte(*over) == pytest.approx(laid, abs=1)
