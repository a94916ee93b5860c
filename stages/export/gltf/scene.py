"""Put a skeleton's views, joints and clips together as a .glb file."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from rigc.runtime import Skeleton

from ...geometry.arrays import Floats
from ...spine.rig import FLOOR, Spec
from ..emitted import Emitted, lost
from ..matrices import relative
from .container import INDICES, VERTICES, Glb
from .joints import Joints
from .materials import SAMPLER, UNLIT, VARIANTS, add_materials
from .sampling import Armature
from .views import INFLUENCES, Showing, ViewMesh, showing, view_meshes, view_of

_LAYER_GAP = 0.002  # of the subject's height, for renderers that order by depth
_VISIBLE = 0.25  # units


def write_glb(path: Path, emitted: Emitted, metres: float) -> list[str]:
    """Write the subject `metres` tall in the plane z = 0, and return what glTF cannot hold."""
    (document, unbaked), index = emitted.baked, emitted.index
    skeleton, clips = Skeleton(document), document["animations"]
    unit = metres / index["views"][index["view"]]["height"]
    # The meshes are bound to the bones as they are before any constraint.
    setup = Skeleton(document | {"constraints": []}).pose().world()
    shows = {name: showing(skeleton, name, animation) for name, animation in clips.items()}
    meshes = view_meshes(document, setup, [showing(skeleton, None, {}), *shows.values()])
    glb = _empty_file([skin["name"] for skin in document["skins"][1:]])
    joints = Joints(glb, Armature(skeleton, list(meshes.values()), setup), list(meshes), unit)
    skin, roots = _add_skin(glb, joints, setup, unit), [joints.nodes[0]]
    for label, mesh in meshes.items():
        primitive = _primitive(glb, label, mesh, list(joints.nodes), emitted, unit, metres)
        node = {
            "name": label,
            "mesh": glb.add("meshes", {"name": label, "primitives": [primitive]}),
        }
        roots.append(glb.add("nodes", node | {"skin": skin}))
    glb.add("scenes", {"name": path.stem, "nodes": roots})
    sampled, sheared = {}, {}
    for name in clips:
        labels = {view_of(each) for _, attachments in shows[name] for each in attachments}
        armature = Armature(skeleton, [meshes[label] for label in sorted(labels)], setup)
        times, values, sheared[name] = armature.sample(name)
        sampled[name] = (armature.bones, times, values)
    for name, animation in zip(clips, joints.animations(sampled, shows), strict=True):
        extras = _extras(index, index["clips"][name], clips[name], unit)
        glb.add("animations", animation | {"extras": extras})
    path.write_bytes(glb.to_bytes())
    return [
        *lost("physics on a bone that a leg's IK moves", unbaked),
        *lost("the shear of", (name for name, gap in sheared.items() if gap > _VISIBLE)),
        *_losses(clips, shows, meshes),
    ]


def _empty_file(skins: list[str]) -> Glb:
    asset = {"version": "2.0", "generator": "Foundrig"}
    glb = Glb(asset=asset, extensionsUsed=[UNLIT], scene=0, samplers=[SAMPLER])
    if skins:
        glb.document["extensionsUsed"].append(VARIANTS)
        glb.document["extensions"] = {VARIANTS: {"variants": [{"name": name} for name in skins]}}
    return glb


def _add_skin(glb: Glb, joints: Joints, setup: Floats, unit: float) -> int:
    """The switches come last. They carry no vertex, but importers want no gap among the joints."""
    nodes = [*joints.nodes.values(), *joints.switches]
    inverses = relative(setup[list(joints.nodes)], np.eye(2, 3)) * (1, 1, unit)
    matrices = np.tile(np.eye(4), (len(nodes), 1, 1))
    matrices[: len(inverses), :2, [0, 1, 3]] = inverses
    columns_first = glb.accessor(matrices.swapaxes(1, 2))
    return glb.add("skins", {"joints": nodes, "inverseBindMatrices": columns_first})


def _primitive(
    glb: Glb,
    label: str,
    mesh: ViewMesh,
    bones: list[int],
    emitted: Emitted,
    unit: float,
    tall: float,
) -> Spec:
    skins = emitted.document["skins"]
    uvs, (material, *others) = add_materials(glb, label, mesh, skins, emitted.images)
    depths = (mesh.layers - (len(mesh.attachments) - 1) / 2) * _LAYER_GAP * tall
    positions = np.column_stack([mesh.points * unit, depths])
    attributes = {
        "POSITION": glb.accessor(positions, "<f4", VERTICES, bounds=True),
        "TEXCOORD_0": glb.accessor(uvs, "<f4", VERTICES),
        "JOINTS_0": glb.accessor(np.searchsorted(bones, mesh.bones), "<u2", VERTICES),
        "WEIGHTS_0": glb.accessor(mesh.weights, "<f4", VERTICES),
    }
    indices = glb.accessor(mesh.triangles, "<u2", INDICES)
    mappings = [{"material": each, "variants": [i]} for i, each in enumerate(others)]
    variants = {"extensions": {VARIANTS: {"mappings": mappings}}} if mappings else {}
    return {"attributes": attributes, "indices": indices, "material": material, **variants}


def _extras(index: Spec, clip: Spec, animation: Spec, unit: float) -> Spec:
    return {
        "loop": clip["loop"],
        "speed": round(clip["speed"] * unit, 5),
        "facing": index["views"][clip["view"]]["facing"],
        "root_motion": clip["root_motion"],
        "events": animation.get("events", []),
    }


def _losses(clips: Spec, shows: Mapping[str, Showing], meshes: Mapping[str, ViewMesh]) -> list[str]:
    slots = {name: animation.get("slots", {}) for name, animation in clips.items()}
    wholes = [mesh.attachments for mesh in meshes.values()]
    return [
        *lost(
            "the floor clip of",
            (name for name, each in slots.items() if FLOOR in each),
            "Stand the model on a floor, which hides what sinks below it.",
        ),
        *lost(
            "the tints of",
            (n for n, s in slots.items() if any(t.keys() - {"attachment"} for t in s.values())),
        ),
        *lost(
            "the deform keys of", (name for name, each in clips.items() if "attachments" in each)
        ),
        *lost(
            "the hiding or reordering of single layers in",
            (name for name, each in shows.items() for _, shown in each if shown not in wholes),
        ),
        *lost(
            f"more than {INFLUENCES} bones a vertex in",
            (label for label, mesh in meshes.items() if mesh.dropped_influences),
            f"The heaviest are kept. Set export.max_influences to {INFLUENCES} for a better fit.",
        ),
    ]
