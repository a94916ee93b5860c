"""Layers against the synthetic generator's, and their time and fidelity on real stills."""

import time

import cv2
import numpy as np
from foundrig.landmarks.detect import detect
from foundrig.landmarks.source import fetch_backbone
from foundrig.layers.make import make_layers
from foundrig.plumbing.errors import Refusal

from tests.rigs import rig
from tests.silhouettes import still, stills
from tests.synthetic import DOG, PERSON
from tests.true_layers import composite, overlaps, true_anatomy

# Odd frames only: the method was developed on even ones.
FRAMES = (("dog", DOG, range(13, 37, 4), "quadruped"), ("person", PERSON, (5, 13, 23), "biped"))
LARGE = 4000  # px across the enlarged photograph


def found(picture, mask, body="quadruped"):
    """The rigging with the joints that a build would find."""
    return rig(picture, mask, body=body, sighting=detect(picture, mask, fetch_backbone()))


def by_place(rigging, truth):
    """From behind neither side is nearer, so the truth takes whichever naming the finder chose."""
    if rigging.anatomy.joints["leg_near_foot"][0] > rigging.anatomy.joints["leg_far_foot"][0]:
        return truth
    chains = rigging.anatomy.plan.chains
    return {name: truth[chains[name].twin if name in chains else name] for name in truth}


def against_truth(movie, frames, body):
    """Return {"true" or "found" joints: {layer: (frames, 2) IoU of the visible and the whole}}."""
    scores = {"true": {}, "found": {}}
    for frame in frames:
        picture, mask, truth = movie.picture(frame), movie.mask(frame), movie.layers(frame)
        true = rig(picture, mask, true_anatomy(movie, frame))
        for joints, rigging in (("true", true), ("found", found(picture, mask, body))):
            named = truth if joints == "true" or body != "biped" else by_place(rigging, truth)
            for name, score in overlaps(rigging.layers, named).items():
                scores[joints].setdefault(name, []).append(score)
    return scores


def timed(picture, mask):
    """Return make_layers's CPU seconds, and the setup pose's PSNR over the mask."""
    rigging = found(picture, mask)
    start = time.process_time()
    layers = make_layers(rigging.picture, rigging.mask, rigging.anatomy)
    seconds = time.process_time() - start
    error = (composite(layers, mask.shape)[..., :3] - picture)[mask]
    return seconds, 10 * np.log10(255**2 / max(np.mean(error**2), 1e-9))


def run(data):
    yield "subject joints layer        visible  whole"
    for subject, movie, frames, body in FRAMES:
        for joints, scores in against_truth(movie, frames, body).items():
            means = {name: np.mean(rows, axis=0) for name, rows in scores.items()}
            for name, (visible, whole) in (means | {"mean": np.mean([*means.values()], 0)}).items():
                yield f"{subject:7} {joints:6} {name:12} {visible:7.2f} {whole:6.2f}"
    rows = []
    for each in stills(data)[::2]:
        try:
            rows.append(timed(each.picture, each.mask))
        except Refusal:
            continue
    seconds, psnr = np.transpose(rows)
    yield f"{len(rows)} stills: CPU s median {np.median(seconds):.2f}, most {seconds.max():.2f}"
    yield f"setup pose: PSNR median {np.median(psnr):.1f} dB, least {psnr.min():.1f} dB"
    dog = still(data, "n02087394_681")
    size = (LARGE, round(LARGE * dog.mask.shape[0] / dog.mask.shape[1]))
    large = cv2.resize(dog.picture, size), cv2.resize(dog.mask * np.uint8(255), size) >= 128
    yield f"{size[0]}x{size[1]}: {timed(*large)[0]:.2f} CPU s"
