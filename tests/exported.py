"""Export a character, and measure the result as rigc's runtime plays it."""

from functools import cache

import numpy as np
from foundrig.geometry.mesh import Mesh, locate, signed_areas
from foundrig.spine.animations import Repertoire
from foundrig.spine.emit import write_skeleton
from foundrig.spine.rig import Cast
from scipy.ndimage import binary_erosion

from rigc.raster import Textures, draw, to_rgba

LABEL = "f000"


def export(folder, character, manner=None, **options):
    """Write one view's skeleton with its built-in clips, and return their index."""
    repertoire = Repertoire(Cast("subject", {LABEL: character}, LABEL, physics=True))
    repertoire.add_built_in(manner=manner)
    write_skeleton(folder, repertoire.cast, repertoire.motion["animations"], **options)
    return repertoire.index


def vertices_of(pose):
    return np.concatenate([each.vertices for each in pose.draws()])


def in_frame(folder, pose, character, shape):
    """Draw a pose where the subject was in its source frame: straight RGBA."""
    canvas = np.zeros((*shape, 4), np.float32)
    to_pixels = character.to_frame + np.array([[0, 0, 0.5], [0, 0, 0.5]])
    draw(canvas, pose.draws(), Textures(folder / "skeleton.atlas"), to_pixels)
    return to_rgba(canvas)


def setup_psnr(folder, skeleton, character, picture, mask):
    """Over the cut-out's opaque pixels, drawn on black so that any transparency counts."""
    drawn = in_frame(folder, skeleton.pose(), character, mask.shape)[mask == 255].astype(float)
    error = drawn[:, :3] * drawn[:, 3:] / 255 - picture[mask == 255][:, :3]
    return 10 * np.log10(255**2 / max(np.mean(error**2), 1e-9))


def worst_flips(skeleton, character, animation, fps=30):
    """The share of the mesh's area that is inside out, in the worst frame."""
    duration, triangles = skeleton.durations[animation], character.triangles
    areas = signed_areas(character.vertices, triangles)
    poses = skeleton.play(animation, np.linspace(0, duration, round(duration * fps) + 1))
    return (
        max(areas[signed_areas(vertices_of(p), triangles) < 0].sum() for p in poses) / areas.sum()
    )


def rims(pose, character):
    """By slot, where the outline of its opaque pixels is drawn: x + iy."""
    drawn = {each.slot: each.vertices for each in pose.draws()}
    return {
        name: np.einsum("kc,kcd->kd", shares, drawn[name][corners]) @ (1, 1j)
        for name, (corners, shares) in _rim_places(character).items()
    }


@cache
def _rim_places(character):
    places = {}
    for piece in character.pieces:
        opaque = piece.image[..., 3] >= 128
        rim = np.argwhere(opaque & ~binary_erosion(opaque))[:, ::-1]
        places[piece.name] = locate(
            Mesh(piece.uvs, piece.triangles), (rim + 0.5) / opaque.shape[::-1]
        )
    return places


def planted(skeleton, character, name, leg):
    """The times for which a gait has a foot down, and its leg's rim at each: (24,), (24, k)."""
    gait, period = character.plan.gaits[name], skeleton.durations[name]
    times = (gait.footfalls[leg] + np.linspace(0, gait.duty, 24)) * period
    return times, np.array([rims(skeleton.pose(name, t % period), character)[leg] for t in times])


def foot_slip(skeleton, character, speed, name="walk"):
    """How far a planted foot slides over the ground, at worst, as a share of the body's height.

    What slides is the lowest drawn pixel of the leg, which changes as the foot rolls.
    """
    slips = [0.0]
    for leg in character.skeleton.legs:
        times, rim = planted(skeleton, character, name, leg.name)
        moves = np.diff(rim.real + character.forward * speed * times[:, None], axis=0)
        lowest = (rim[1:] + rim[:-1]).imag.argmin(axis=1)
        slips.append(np.ptp(np.cumsum([0, *moves[np.arange(len(moves)), lowest]])))
    return max(slips) / character.height


def foot_gap(skeleton, character, name="walk"):
    """How far a planted near foot is above or under the ground, at worst, in body heights."""
    near = [leg.name for leg in character.skeleton.legs if leg.plan.side != "far"]
    lowest = [planted(skeleton, character, name, leg)[1].imag.min(axis=1) for leg in near]
    return np.abs(lowest).max(initial=0) / character.height
