"""The draw list: what a posed skeleton hands to a rasteriser, and a file to keep it in."""

import io
import json
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..files import write_file

Points = NDArray[np.float64]  # (n, 2) x, y
Triangles = NDArray[np.intp]  # (t, 3) indices into Points


def transform_points(points: Points, matrix: ArrayLike) -> Points:
    affine = np.asarray(matrix, dtype=np.float64)  # (2, 3)
    return points @ affine[:2, :2].T + affine[:2, 2]


@dataclass(frozen=True, eq=False)
class Clip:
    """Only what is inside the polygon is drawn; if `inverse`, only what is outside."""

    polygon: Points
    inverse: bool = False


@dataclass(frozen=True, eq=False)
class Draw:
    """One slot's textured triangles."""

    slot: str
    attachment: str
    vertices: Points  # in the world, y up
    uvs: Points  # 0 to 1 over the page, v down
    triangles: Triangles
    page: str
    colour: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    dark: tuple[float, ...] | None = None
    blend: str = "normal"
    clip: Clip | None = None

    def transformed(self, matrix: ArrayLike) -> "Draw":
        clip = self.clip and Clip(transform_points(self.clip.polygon, matrix), self.clip.inverse)
        return replace(self, vertices=transform_points(self.vertices, matrix), clip=clip)


def bounds(frames: Iterable[Sequence[Draw]]) -> tuple[float, float, float, float]:
    """Return the least x and y, then the greatest, of all finite vertices. Inside out if none."""
    low, high = np.full(2, np.inf), np.full(2, -np.inf)
    for draws in filter(None, frames):
        points = np.concatenate([draw.vertices.T for draw in draws], axis=1)
        if not np.isfinite(points).all():
            points = points[:, np.isfinite(points).all(axis=0)]
        points = np.ascontiguousarray(points)
        low = np.minimum(low, points.min(axis=1, initial=np.inf))
        high = np.maximum(high, points.max(axis=1, initial=-np.inf))
    return float(low[0]), float(low[1]), float(high[0]), float(high[1])


class _Pool:
    """Rows of many arrays in one. An array that comes again is stored once."""

    def __init__(self, dtype: type, columns: int) -> None:
        self._dtype, self._columns, self._rows = dtype, columns, 0
        self._spans: dict[bytes, tuple[int, int]] = {}

    def add(self, array: NDArray[Any]) -> tuple[int, int]:
        data = array.astype(self._dtype).tobytes()
        if data not in self._spans:
            self._spans[data] = (self._rows, self._rows + len(array))
            self._rows += len(array)
        return self._spans[data]

    def array(self) -> NDArray[Any]:
        return np.frombuffer(b"".join(self._spans), self._dtype).reshape(-1, self._columns)


def save_draws(path: Path, frames: Iterable[Sequence[Draw]]) -> None:
    """Write draw lists as an .npz file. The same lists give the same bytes."""
    points, triangles = _Pool(np.float32, 2), _Pool(np.int32, 3)
    index = [
        [
            {
                **vars(draw),
                "vertices": points.add(draw.vertices),
                "uvs": points.add(draw.uvs),
                "triangles": triangles.add(draw.triangles),
                "clip": draw.clip and (points.add(draw.clip.polygon), draw.clip.inverse),
            }
            for draw in draws
        ]
        for draws in frames
    ]
    text = np.frombuffer(json.dumps(index, default=float).encode("ascii"), np.uint8)
    arrays = {"index": text, "points": points.array(), "triangles": triangles.array()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array)
    write_file(path, buffer.getvalue())


def load_draws(path: Path) -> list[list[Draw]]:
    with np.load(path) as arrays:
        index = json.loads(arrays["index"].tobytes())
        points, triangles = arrays["points"].astype(np.float64), arrays["triangles"].astype(np.intp)

    def restore(entry: dict[str, Any]) -> Draw:
        clip = entry["clip"]
        entry.update(
            vertices=points[slice(*entry["vertices"])],
            uvs=points[slice(*entry["uvs"])],
            triangles=triangles[slice(*entry["triangles"])],
            colour=tuple(entry["colour"]),
            dark=entry["dark"] and tuple(entry["dark"]),
            clip=clip and Clip(points[slice(*clip[0])], clip[1]),
        )
        return Draw(**entry)

    return [[restore(entry) for entry in entries] for entries in index]
