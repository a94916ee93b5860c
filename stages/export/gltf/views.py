"""Each view's layers as one mesh, and when each view is on show."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rigc.runtime import Skeleton
from rigc.spine import split_bindings

from ...geometry.arrays import Floats
from ...spine.rig import Spec

INFLUENCES = 4  # all that every importer reads
Showing = list[tuple[float, list[str]]]  # from each time on, the attachments from back to front


@dataclass(frozen=True)
class ViewMesh:
    """`n` counts vertices. Triangles run back to front, which is the order they are blended in."""

    attachments: list[str]  # back to front
    layers: NDArray[np.intp]  # (n,) indices into `attachments`
    points: Floats  # (n, 2) in the setup pose
    uvs: Floats  # (n, 2) over each layer's own picture
    triangles: NDArray[np.intp]
    bones: NDArray[np.intp]  # (n, INFLUENCES) indices of the skeleton's
    weights: Floats  # (n, INFLUENCES)
    dropped_influences: bool


def view_of(attachment: str) -> str:
    return attachment.partition("/")[0]


def showing(skeleton: Skeleton, name: str | None, animation: Spec) -> Showing:
    """Return what an animation shows, from its start and from each change."""
    timelines = [each.get("attachment", ()) for each in animation.get("slots", {}).values()]
    timelines.append(animation.get("drawOrder", ()))
    timelines += [folder["keys"] for folder in animation.get("drawOrderFolder", ())]
    times = sorted({0.0, *(float(np.float32(key["time"])) for keys in timelines for key in keys)})
    return [(t, [draw.attachment for draw in skeleton.pose(name, t).draws()]) for t in times]


def view_meshes(document: Spec, setup: Floats, shows: list[Showing]) -> dict[str, ViewMesh]:
    """Return the views that are ever shown, each in the order that it is first shown in."""
    slots = document["skins"][0]["attachments"]
    meshes = {name: each for slot in slots.values() for name, each in slot.items()}
    orders: dict[str, dict[str, None]] = {}
    for _, attachments in (moment for each in shows for moment in each):
        for name in attachments:
            orders.setdefault(view_of(name), {})[name] = None
    return {
        label: _joined({name: meshes[name] for name in order}, setup)
        for label, order in orders.items()
    }


def _joined(meshes: Mapping[str, Spec], setup: Floats) -> ViewMesh:
    counts = [len(mesh["uvs"]) // 2 for mesh in meshes.values()]
    firsts = np.cumsum([0, *counts])
    bindings = [each for mesh in meshes.values() for each in _bindings(mesh)]
    points = [
        np.einsum("k,kij,kj->i", each[:, 3], setup[each[:, 0].astype(int)], _homogeneous(each))
        for each in bindings
    ]
    kept = np.array(
        [np.vstack([each, np.zeros((INFLUENCES, 4))])[:INFLUENCES] for each in bindings]
    )
    return ViewMesh(
        attachments=list(meshes),
        layers=np.repeat(np.arange(len(counts)), counts),
        points=np.array(points),
        uvs=np.concatenate([mesh["uvs"] for mesh in meshes.values()]).reshape(-1, 2),
        triangles=np.concatenate(
            [np.add(mesh["triangles"], firsts[i]) for i, mesh in enumerate(meshes.values())]
        ),
        bones=kept[..., 0].astype(np.intp),
        weights=kept[..., 3] / kept[..., 3].sum(axis=1, keepdims=True),
        dropped_influences=max(map(len, bindings)) > INFLUENCES,
    )


def _bindings(mesh: Spec) -> Iterator[Floats]:
    """Yield each vertex's rows of bone, x, y and weight, heaviest first."""
    for vertex in split_bindings(mesh["vertices"]) or ():
        yield np.array(sorted(vertex, key=lambda binding: -binding[3]), float)


def _homogeneous(bindings: Floats) -> Floats:
    return np.column_stack([bindings[:, 1:3], np.ones(len(bindings))])
