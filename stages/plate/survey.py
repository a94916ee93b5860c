"""What footage tells of its place: where the subject stood, and the camera's field of view."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats
from ..layers.regions import box_round
from .camera_path import Registered
from .make import CleanPlate

_FOVS = np.arange(12.0, 101)  # degrees, across the long side
_LEAST_PAN = 0.1  # of the long side; less shows too little perspective
_EXPLAINED = 0.5  # of the misfit of the widest lens, at most


@dataclass(frozen=True)
class Survey:
    """Pixels are the plate's, from its top left corner."""

    size: tuple[int, int]
    # x, y of the ground under the subject, and its height there: the plate's own frame first,
    # and then each masked frame that shows the subject whole.
    stations: list[list[float]]
    fov: float | None  # degrees across the long side, if the camera turned enough to tell
    shade: list[float] | None  # what the subject's shadow multiplied red, green and blue by


def survey(plate: CleanPlate) -> Survey:
    own, *others = plate.registered
    whole = [each for each in others if each.masked and _is_whole(each)]
    stations = [_station(each, plate.reduce).round(2).tolist() for each in (own, *whole)]
    fov = field_of_view([each.warp for each in others], own.subject.shape)
    shade = None if plate.shade is None else plate.shade.round(3).tolist()
    return Survey((plate.picture.shape[1], plate.picture.shape[0]), stations, fov, shade)


def field_of_view(warps: Sequence[Floats], shape: tuple[int, ...]) -> float | None:
    """Return the field of view, in degrees, at which homographies are most nearly rotations.

    A camera that turns and zooms gives H = K' R K⁻¹, so H K Kᵀ Hᵀ is diag(f'², f'², 1).
    """
    side = max(shape)
    centre = np.array([[side, 0, (shape[1] - 1) / 2], [0, side, (shape[0] - 1) / 2], [0, 0, 1]])
    turns = np.linalg.inv(centre) @ np.reshape(warps, (-1, 3, 3)) @ centre
    turns = turns[np.hypot(*turns[:, :2, 2].T) > _LEAST_PAN * np.abs(turns[:, 2, 2])]
    if not len(turns):
        return None
    misfits = []
    for fov in _FOVS:
        focal = 0.5 / np.tan(np.radians(fov / 2))
        conics = turns @ np.diag([focal**2, focal**2, 1]) @ turns.transpose(0, 2, 1)
        shifts = conics[:, :2, 2] / conics[:, 2:, 2]
        misfits.append(np.median(np.hypot(*shifts.T)))
    best = int(np.argmin(misfits))
    sure = 0 < best < len(_FOVS) - 1 and misfits[best] < _EXPLAINED * misfits[-1]
    return float(_FOVS[best]) if sure else None


def _is_whole(frame: Registered) -> bool:
    return bool(frame.subject.any() and not (frame.subject[0].any() or frame.subject[-1].any()))


def _station(frame: Registered, reduce: Floats) -> Floats:
    rows, _ = box_round(frame.subject)
    x = np.nonzero(frame.subject)[1].mean()
    # A reduced mask takes in every pixel that it touches: half a pixel too much at frame end.
    ends = np.linalg.inv(frame.warp @ reduce) @ [[x, x], [rows.stop - 1, rows.start], [1, 1]]
    (across, _), (foot, top) = ends[:2] / ends[2] + 0.5
    return np.array([across, foot, foot - top])
