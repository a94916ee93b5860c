"""Feet with a known gait, blurred as a fit would blur them."""

from dataclasses import replace

import numpy as np
import pytest
from foundrig.fit.contacts import stances
from foundrig.fit.planting import (
    at_even_pace,
    feet_of,
    lock_feet,
    moved,
    with_feet_at,
    with_footsteps,
)
from foundrig.model.kinematics import Posture, posed_tails
from foundrig.model.motion import Motion
from foundrig.poses.pose import Pose
from foundrig.poses.solve import solve
from scipy.ndimage import gaussian_filter1d

SWEEP = 0.35  # body heights that a planted foot goes back


def stride(character, duty, phases, period, noise=0.01, count=24):
    """One loop, and its true speed."""
    standing = solve(character, Pose(stand=1, crouch=0.4))
    phase = (np.arange(count + 1)[:, None] / count - phases) % 1
    swing = np.clip((phase - duty) / (1 - duty), 0, 1)
    feet = SWEEP * (0.5 - np.minimum(phase / duty, 1) + swing) + 0.12j * np.sin(np.pi * swing)
    errors = np.random.default_rng(0).normal(0, noise, (count, len(phases), 2)) @ (1, 1j)
    errors = gaussian_filter1d(errors, 1, axis=0, mode="wrap")
    feet = feet_of(character, standing) + character.height * (feet + np.vstack([errors, errors[0]]))
    postures = with_feet_at(character, Posture.stack([standing] * (count + 1)), feet, 0)
    times = np.linspace(0, period, count + 1)
    motion = Motion(times, postures, loop=True, travel=np.zeros((count + 1, 2)))
    return motion, SWEEP * character.height / (duty * period)


@pytest.mark.parametrize(
    ("duty", "phases", "period"),
    [(0.65, (0.25, 0.75, 0, 0.5), 1.2), (0.2, (0.35, 0.5, 0, 0.12), 0.6)],
    ids=["walk", "gallop"],
)
def test_locked_feet_hold_at_the_true_speed(body, duty, phases, period):
    character = body.character
    noisy, speed = stride(character, duty, phases, period)
    motion = with_footsteps(character, at_even_pace(lock_feet(character, noisy)))
    assert motion.speed == pytest.approx(speed, rel=0.1)
    # A contact's ends are given up where the toe seems raised, so it may fall short.
    shares = motion.contacts[:-1].mean(axis=0)
    assert 0.7 * duty < shares.min() <= shares.max() < duty + 0.13
    assert sorted(event.text for event in motion.events) == sorted(
        leg.name for leg in body.skeleton.legs
    )
    assert motion.postures.origins[0] == pytest.approx(motion.postures.origins[-1], abs=1e-3)
    feet = feet_of(character, motion.postures) + motion.speed * motion.times[:, None]
    for foot, planted in zip(feet.T, motion.contacts.T, strict=True):
        assert max(np.abs(foot[run] - foot[run.start]).max() for run in stances(planted)) < 0.1
    tails = posed_tails(body.skeleton, motion.postures)
    for leg in body.skeleton.legs:
        assert tails[:, leg.bones[:-1]] == pytest.approx(motion.postures.origins[:, leg.bones[1:]])


def test_a_standing_subject_goes_nowhere_whatever_the_camera_does(body):
    character = body.character
    standing = Posture.stack([solve(character, Pose(stand=1))] * 12)
    times = np.arange(12) / 24
    swaying = Motion(times, moved(standing, 0.5 * np.sin(20 * times) + 0j))
    panned = replace(swaying, travel=np.outer(times, (300, 0)))
    motion = with_footsteps(character, lock_feet(character, panned))
    assert abs(motion.speed) < 2
    assert motion.contacts.all()
    assert not motion.events
