"""Rig a picture, export it, and measure the result as rigc's runtime plays it."""

from functools import cache

import numpy as np
from foundrig.handles.find import find_anatomy
from foundrig.mesh.triangulate import build_mesh
from foundrig.poses.gaits import GAITS
from foundrig.poses.posture import flipped_share
from foundrig.puppet.build import build_puppet
from foundrig.puppet.sampling import locate
from foundrig.puppet.settings import Budget
from foundrig.spine.animations import Repertoire
from foundrig.spine.emit import write_skeleton
from foundrig.spine.rig import Cast
from foundrig.weights.seams import solve_rig

from rigc.raster import Textures, draw, to_rgba
from tests.synthetic import DOG, PERSON

LABEL = "f000"
_SUBJECTS = {
    "dog": (DOG, 0, {"facing": "right"}),
    "mirrored dog": (DOG, 0, {"facing": "left"}),
    "walking dog": (DOG, 20, {"facing": "right"}),
    "head-on dog": (DOG, 78, {"facing": "front"}),
    "person": (PERSON, 0, {"body": "biped"}),
    "shape": (DOG, 0, {"body": "generic"}),
}
SUBJECTS = list(_SUBJECTS)


def rig(picture, mask, anatomy=None, **options):
    """Return the arguments of `build_puppet` up to its budget. `mask` is bool or 8-bit."""
    mask = mask * np.uint8(255) if mask.dtype == bool else mask
    if picture.shape[2] == 3:
        picture = np.dstack([picture, np.full(mask.shape, 255, np.uint8)])
    mesh = build_mesh(mask >= 128)
    anatomy = anatomy or find_anatomy(mask >= 128, picture[..., :3], **options)
    weights = solve_rig(mesh, anatomy)[0].weights
    return picture, mask, mesh, anatomy, weights


@cache
def rigged(name):
    """One of the synthetic subjects, as `rig` returns it."""
    movie, frame, options = _SUBJECTS[name]
    picture, mask = movie.scaled(0.5).picture(frame), movie.scaled(0.5).mask(frame)
    step = -1 if options.get("facing") == "left" else 1
    return rig(picture[:, ::step].copy(), mask[:, ::step].copy(), **options)


@cache
def puppet_of(name):
    return build_puppet(*rigged(name), Budget())


def export(folder, puppet, **options):
    """Write one view's skeleton with its built-in clips, and return their index."""
    repertoire = Repertoire(Cast("subject", {LABEL: puppet}, LABEL))
    repertoire.add_built_in(but=())
    write_skeleton(folder, repertoire.cast, repertoire.motion["animations"], **options)
    return repertoire.index


def vertices_of(pose):
    return np.concatenate([each.vertices for each in pose.draws()])


def in_frame(folder, pose, puppet, shape):
    """Draw a pose where the subject was in its source frame: straight RGBA."""
    canvas = np.zeros((*shape, 4), np.float32)
    to_pixels = puppet.to_frame + np.array([[0, 0, 0.5], [0, 0, 0.5]])
    draw(canvas, pose.draws(), Textures(folder / "skeleton.atlas"), to_pixels)
    return to_rgba(canvas)


def setup_psnr(folder, skeleton, puppet, picture, mask):
    """Over the cut-out's opaque pixels, drawn on black so that any transparency counts."""
    drawn = in_frame(folder, skeleton.pose(), puppet, mask.shape)[mask == 255].astype(float)
    error = drawn[:, :3] * drawn[:, 3:] / 255 - picture[mask == 255][:, :3]
    return 10 * np.log10(255**2 / max(np.mean(error**2), 1e-9))


def worst_flips(skeleton, puppet, animation, fps=30):
    duration = skeleton.durations[animation]
    poses = skeleton.play(animation, np.linspace(0, duration, round(duration * fps) + 1))
    return max(flipped_share(puppet.vertices, vertices_of(p), puppet.triangles) for p in poses)


def foot_slip(skeleton, puppet, speed, name="walk"):
    """How far a planted sole strays over the ground, at worst, as a share of the body's height.

    The sole is the point of the drawn mesh at the foot joint, not the bone.
    """
    gait, pieces = GAITS[puppet.body][name], {piece.name: piece for piece in puppet.pieces}
    slips = [0.0]
    for leg in (leg for leg in puppet.legs if leg.name in pieces):
        piece = pieces[leg.name]
        corners, shares = locate(
            piece.vertices, piece.triangles, np.array([puppet.bones[leg.foot].end])
        )
        path = []
        for time in (gait.footfalls[leg.name] + np.linspace(0, gait.duty, 24)) * gait.period:
            draws = {each.slot: each for each in skeleton.pose(name, time % gait.period).draws()}
            sole = shares[0] @ draws[leg.name].vertices[corners[0]]
            path.append(complex(*sole) + puppet.forward * speed * time)
        slips.append(np.abs(np.subtract.outer(path, path)).max())
    return max(slips) / puppet.height
