import cv2
import numpy as np
import pytest
from foundrig.track.flags import Watch


def scene(seed):
    noise = np.random.default_rng(seed).normal(0, 700, (96, 400))
    return (128 + cv2.GaussianBlur(noise, (0, 0), 5)).clip(0, 255)


@pytest.mark.parametrize("held", [1, 4], ids=["every frame new", "repeated frames"])
@pytest.mark.parametrize("way", [1, -1])
def test_a_flickering_film_has_only_its_real_cut(held, way):
    rng, watch, shots = np.random.default_rng(0), Watch(), (scene(1), scene(2))
    frames = []
    for number in range(0, 42, held):
        view = shots[number >= 20][:, number : number + 128] / 255
        light = rng.uniform(0.6, 1.2) + rng.uniform(-0.4, 0.4) * np.linspace(-1, 1, 128)
        frames += [(255 * light * view ** rng.uniform(0.6, 1.6)).clip(0, 255)] * held
    frames[9] = np.full_like(frames[9], 250)  # a flash
    for step, (number, frame) in enumerate(list(enumerate(frames))[::way]):
        picture = np.dstack([frame] * 3).astype(np.uint8)
        watch.note(number, picture, np.ones((9, 9), bool), first=not step)
    assert [(flag.frame, flag.kind) for flag in watch.flags()] == [(20, "cut")]
