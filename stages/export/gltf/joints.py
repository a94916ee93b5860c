"""The skeleton's bones as glTF nodes, and its animations as their channels."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...geometry.arrays import Floats
from ...spine.rig import Spec
from .container import Glb
from .sampling import Armature
from .views import Showing, view_of

_HIDDEN = 1e-5  # the scale of a view that is not on show; importers complain of 0
_STILL = 1e-6  # metres, or of a quaternion or scale

Sampled = tuple[list[int], Floats, Floats]  # bones, times (k,), values (k, bones, 5)


class Joints:
    """Adds the nodes. With several views, each hangs from a switch that shrinks it out of sight."""

    def __init__(self, glb: Glb, armature: Armature, labels: list[str], unit: float) -> None:
        """`labels` starts with the view on show at rest. `unit` is in metres."""
        self._glb, self._unit = glb, unit
        self._switches: dict[str, int] = {}
        self.nodes: dict[int, int] = {}  # by bone
        names, parents = list(armature.skeleton.bones), armature.skeleton.parents
        rest = armature.values(armature.setup[armature.bones])
        self._rest = dict(zip(armature.bones, map(self._paths, rest), strict=True))
        for bone in armature.bones:
            name, parent = names[bone], self.nodes.get(parents[bone])
            label = view_of(name)
            if len(labels) > 1 and label in labels and label not in self._switches:
                scale = [1 if label == labels[0] else _HIDDEN] * 3
                parent = self._switches[label] = self._add(f"{label}/shown", parent, scale=scale)
            fields = {path: value.round(9).tolist() for path, value in self._rest[bone].items()}
            self.nodes[bone] = self._add(name, parent, **fields)

    @property
    def switches(self) -> list[int]:
        return list(self._switches.values())

    def animations(
        self, sampled: Mapping[str, Sampled], shows: Mapping[str, Showing]
    ) -> Iterator[Spec]:
        """Each keys whatever any of them moves, since engines leave the rest as it last was."""
        tracks = {
            name: {
                (bone, path): rows
                for index, bone in enumerate(bones)
                for path, rows in self._paths(values[:, index]).items()
            }
            for name, (bones, _, values) in sampled.items()
        }
        moved = {
            (bone, path)
            for each in tracks.values()
            for (bone, path), rows in each.items()
            if np.abs(rows - self._rest[bone][path]).max() > _STILL
        }
        for name, (bones, times, _) in sampled.items():
            animation: Spec = {"name": name, "samplers": [], "channels": []}
            for (bone, path), rows in tracks[name].items():
                # The root's channel gives a clip its length, even if nothing moves.
                if (bone, path) in moved or (bone, path) == (bones[0], "translation"):
                    ends = np.unique([0, len(times) - 1])
                    kept = ends if np.ptp(rows, axis=0).max() <= _STILL else slice(None)
                    self._key(animation, self.nodes[bone], path, times[kept], rows[kept], "LINEAR")
            changes = np.array([time for time, _ in shows[name]])
            for label, node in self._switches.items():
                shown = [label in map(view_of, attachments) for _, attachments in shows[name]]
                scales = np.where(shown, 1, _HIDDEN)[:, None].repeat(3, axis=1)
                self._key(animation, node, "scale", changes, scales, "STEP")
            yield animation

    def _add(self, name: str, parent: int | None, **fields: list[float]) -> int:
        # Unity and Godot read a slash as a step down the tree.
        node = self._glb.add("nodes", {"name": name.replace("/", "_"), **fields})
        if parent is not None:
            self._glb.document["nodes"][parent].setdefault("children", []).append(node)
        return node

    def _paths(self, values: Floats) -> dict[str, Floats]:
        x, y, angle, wide, tall = values.T
        zero = np.zeros_like(x)
        return {
            "translation": np.stack([x, y, zero], axis=-1) * self._unit,
            "rotation": np.stack([zero, zero, np.sin(angle / 2), np.cos(angle / 2)], axis=-1),
            "scale": np.stack([wide, tall, zero + 1], axis=-1),
        }

    def _key(
        self, animation: Spec, node: int, path: str, times: Floats, rows: Floats, between: str
    ) -> None:
        target = {"node": node, "path": path}
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
        sampler = {
            "input": self._glb.accessor(times, bounds=True),
            "output": self._glb.accessor(rows),
        }
        animation["samplers"].append(sampler | {"interpolation": between})
