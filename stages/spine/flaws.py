"""What a view lacks before it moves. Each flaw is 0 in a clean view, and about 1 where it ruins."""

from itertools import combinations

import cv2
import numpy as np

from ..geometry.arrays import Floats, Mask, Points
from ..geometry.mesh import segment_distances
from ..model.character import Character, Piece
from ..model.plan import TRUNK_LAYER
from ..model.skeleton import BoneChain
from ..poses.figure import Figure
from ..poses.stance import stance_of

_HEIGHT = 96  # px at which silhouettes are compared
_USUALLY_HIDDEN = 0.15  # of a limb below the trunk: a far leg's top is behind its twin's
_CLEAR = 0.05  # of the height, between a leg and the head
_SMOOTH = 0.12  # how much longer a whole foot's outline is than the smoothed one


def flaws_of(character: Character) -> dict[str, float]:
    """Return each flaw by name. They take no posing, so every frame of a long clip can be asked."""
    skeleton, shapes = character.skeleton, _silhouettes(character)
    own = [c for c in skeleton.with_role("leg", "arm", "wing") if not c.made and c.name in shapes]
    legs = [limb for limb in own if limb.role == "leg"]
    wanted = character.plan.with_role("leg", "arm", "wing", "tail", "fin")
    lacking = [c for c in wanted if (has := skeleton.chain(c.name)) is None or has.made]
    return {
        "head on": 2.0 * (character.head_on and not character.plan.upright),
        "made": sum(0.3 if chain.role == "leg" else 0.1 for chain in lacking),
        "absent": 0.3 * sum(c.role == "leg" and not skeleton.chain(c.name) for c in lacking),
        "painted in": 0.4 * sum(_hidden_share(shapes, limb.name) for limb in own),
        "shredded": sum(_raggedness(shapes[leg.name] & ~shapes[TRUNK_LAYER]) for leg in legs),
        "uneven": sum(_unevenness(character, *pair) for pair in combinations(legs, 2)),
        "against the head": 0.5 * max((_nearness(character, leg) for leg in legs), default=0),
        "doubt": 1.5 * (1 - character.confidence),
        "off balance": _steps_to_stand(character, legs),
    }


def _silhouettes(character: Character) -> dict[str, Mask]:
    """Return where each piece is opaque, back to front, on one small grid."""
    scale = _HEIGHT / max(character.height, np.ptp(character.vertices[:, 0]) / 3)
    low = character.vertices.min(axis=0)
    size = np.ceil(np.ptp(character.vertices, axis=0) * scale).astype(int) + 8
    return {p.name: _drawn(p, (p.vertices - low) * scale + 4, size) for p in character.pieces}


def _drawn(piece: Piece, places: Points, size: np.ndarray) -> Mask:
    texels = piece.uvs * piece.image.shape[1::-1] - 0.5
    matrix = np.linalg.lstsq(np.column_stack([texels, np.ones(len(texels))]), places)[0].T
    return cv2.warpAffine(piece.image[..., 3], matrix, size.tolist()) >= 128


def _hidden_share(shapes: dict[str, Mask], name: str) -> float:
    """Return how much of a limb's part outside the trunk is behind others, and so is painted in."""
    outer, names = shapes[name] & ~shapes[TRUNK_LAYER], list(shapes)
    before = [shapes[each] for each in names[names.index(name) + 1 :]]
    hidden = np.count_nonzero(outer & np.any(before, axis=0)) if before else 0
    share = hidden / outer.sum() if outer.any() else 0.5
    return max(float(share) - _USUALLY_HIDDEN, 0) / (1 - _USUALLY_HIDDEN)


def _raggedness(leg: Mask) -> float:
    """Return by how much a leg's outline is longer than it would be without notches and shreds."""
    smooth = cv2.GaussianBlur(leg.astype(np.float32), (0, 0), _HEIGHT / 64) >= 0.4
    rough, even = (_perimeter(each) for each in (leg, smooth))
    return min(max(rough / max(even, 1) - 1 - _SMOOTH, 0) * 2, 0.5)


def _perimeter(shape: Mask) -> float:
    outlines, _ = cv2.findContours(shape.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return sum(cv2.arcLength(outline, True) for outline in outlines)


def _unevenness(character: Character, first: BoneChain, second: BoneChain) -> float:
    """Twins of different lengths or widths: a foot is lost in grass, or a leg holds a tail."""
    if first.plan.twin != second.name:
        return 0
    lengths = [character.skeleton.lengths[leg.bones].sum() for leg in (first, second)]
    widths = [character.radii[leg.bones[-2]] for leg in (first, second)]
    return float(1 - min(lengths) / max(lengths) + 0.3 * (1 - min(widths) / max(widths)))


def _nearness(character: Character, leg: BoneChain) -> float:
    """Return 1 for a leg whose lower bones touch the head, falling to 0 once they are clear."""
    skeleton, bones = character.skeleton, list(leg.bones[1:])
    gaps = [_CLEAR * character.height]
    for head in (bone for chain in skeleton.with_role("head") for bone in chain.bones):
        points: Floats = np.linspace(skeleton.heads[head], skeleton.tails[head], 6)[:, None]
        away = segment_distances(points, skeleton.heads[bones], skeleton.tails[bones])[0]
        flesh = np.minimum(character.radii[bones] + character.radii[head], 0.15 * character.height)
        gaps.append((away - flesh).min())
    return float(1 - max(min(gaps), 0) / gaps[0])


def _steps_to_stand(character: Character, legs: list[BoneChain]) -> float:
    """Return how far the feet must move from the picture for the body to stand, in heights."""
    figure, feet = Figure(character), stance_of(character).feet
    moves = [abs(feet[leg.name].ankle - figure.heads[leg.bones[-1]]) for leg in legs]
    return float(np.mean(moves or [0])) / character.height
