"""Assertions about the geometry of attachments."""

from ..errors import show
from ..kinds import is_index, is_number
from ..outline import FLOAT32_MAX, Attachment
from ..spine import TICK
from .loading import missing
from .subject import Problems, Subject, some

WEIGHT_TOLERANCE = 1e-3


def region_sizes(subject: Subject) -> Problems:
    for region in subject.skeleton.of_type("region"):
        for side in ("width", "height"):
            value = region.data.get(side)
            if not is_number(value, FLOAT32_MAX) or region.data[side] <= 0:
                yield f"{region}: {side} is {show(value)}; it must be a finite number above 0"


def _vertices_agree(attachment: Attachment) -> Problems:
    vertices, count = attachment.numbers("vertices"), attachment.vertex_count
    if not vertices:
        found = show(attachment.data.get("vertices"))
        yield f"{attachment}: vertices is {found}; it must hold finite numbers"
    elif attachment.is_weighted and len(attachment.bindings) != count:
        yield (
            f"{attachment}: its {len(vertices)} numbers are neither {count} x, y pairs nor {count} "
            "weighted runs (a count, then bone, x, y, weight for each bone)"
        )


def _bones_in_range(attachment: Attachment, bones: int) -> Problems:
    for index in dict.fromkeys(binding[0] for each in attachment.bindings for binding in each):
        if not is_index(index, bones):
            yield f"{attachment}: it is bound to bone {index}; indices run from 0 to {bones - 1}"


def triangles_and_encoding(subject: Subject) -> Problems:
    for mesh in subject.skeleton.meshes():
        triangles, count = mesh.numbers("triangles"), mesh.vertex_count
        if not triangles or len(triangles) % 3:
            yield f"{mesh}: it has {len(triangles)} triangle indices; it needs 3, 6, 9 or more"
        if stray := [index for index in set(triangles) if not is_index(index, count)]:
            yield f"{mesh}: a triangle uses vertex {max(stray)}; indices run from 0 to {count - 1}"
        yield from _vertices_agree(mesh)


def weights_coherent(subject: Subject) -> Problems:
    kinds = subject.known.mesh_kinds if subject.known else {}
    for mesh in subject.skeleton.meshes():
        strict = subject.html and kinds.get(mesh.key) != "authored"
        if strict and not mesh.is_weighted:
            yield f"{mesh}: it is unweighted; this profile needs weights"
        yield from _vertices_agree(mesh)
        yield from _bones_in_range(mesh, len(subject.skeleton.bones))
        yield from _weights_sum_to_one(mesh, allow_zero=not strict)


def _weights_sum_to_one(attachment: Attachment, *, allow_zero: bool) -> Problems:
    for vertex, bindings in enumerate(attachment.bindings):
        weights = [binding[3] for binding in bindings]
        if not weights:
            fault = "no bones; it needs one"
        elif min(weights) < 0 or (min(weights) == 0 and not allow_zero):
            fault = f"the weight {min(weights)}; it must be above 0"
        elif abs(sum(weights) - 1) > WEIGHT_TOLERANCE:
            fault = f"weights that sum to {sum(weights):.6g}; they must sum to 1"
        else:
            continue
        yield f"{attachment}: vertex {vertex} has {fault}"


def uvs_in_range(subject: Subject) -> Problems:
    for mesh in subject.skeleton.meshes():
        uvs = mesh.numbers("uvs")
        if not uvs or len(uvs) % 2:
            yield f"{mesh}: uvs is {show(mesh.data.get('uvs'))}; it needs a finite pair per vertex"
        elif mesh.is_weighted and len(mesh.bindings) != mesh.vertex_count:
            yield f"{mesh}: it has {mesh.vertex_count} uv pairs; it needs one per vertex"
        elif min(uvs) < -TICK or max(uvs) > 1 + TICK:
            yield f"{mesh}: uvs run from {min(uvs)} to {max(uvs)}; they must be within 0..1"


def hulls_in_range(subject: Subject) -> Problems:
    for mesh in subject.skeleton.meshes():
        count, hull, edges = mesh.vertex_count, mesh.data.get("hull", 0), mesh.data.get("edges")
        if not is_index(hull, count + 1):
            yield f"{mesh}: hull is {show(hull)}; it must count vertices, 0 to {count}"
        doubled = mesh.numbers("edges")
        if edges and not (
            doubled and len(doubled) % 2 == 0 and all(is_index(i / 2, count) for i in set(doubled))
        ):
            yield f"{mesh}: edges is {show(edges)}; it must pair doubled indices below {2 * count}"


def _polygon(attachment: Attachment, bones: int) -> Problems:
    count = attachment.data.get("vertexCount")
    if count != attachment.vertex_count or attachment.vertex_count < 3:
        yield f"{attachment}: vertexCount is {show(count)}; it must be a whole number, 3 or more"
    else:
        yield from _vertices_agree(attachment)
        yield from _bones_in_range(attachment, bones)
        yield from _weights_sum_to_one(attachment, allow_zero=True)


def polygon_geometry(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    for each in some(skeleton.of_type("boundingbox", "clipping"), "boxes or clips"):
        yield from _polygon(each, len(skeleton.bones))
        if each.type == "clipping" and each.data.get("end") is not None:
            yield from missing(f"{each}, end", "slot", each.data["end"], skeleton.slot_index)


def path_geometry(subject: Subject) -> Problems:
    for path in some(subject.skeleton.of_type("path"), "paths"):
        yield from _polygon(path, len(subject.skeleton.bones))
        if path.vertex_count % 3 or len(path.numbers("lengths")) != path.vertex_count // 3:
            yield (
                f"{path}: it has {path.vertex_count} vertices and {len(path.numbers('lengths'))} "
                "lengths; each point needs three vertices and one length"
            )
