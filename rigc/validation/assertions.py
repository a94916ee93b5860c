"""Every assertion, by name, and the profiles that choose among them."""

from collections.abc import Callable, Iterable
from itertools import islice

from ..errors import UsageError, unknown
from . import animations, geometry, loading, pages, policy, stepping, structure
from .report import FAIL, PASS, PROF, SKIP, Report, Result
from .subject import Problems, Skip, Subject

PROFILES = ("spine", "spine-html")
MAX_FAILURES = 12  # listed for one assertion
V, R, T = "validity", "renderer", "archetype"

Check = Callable[[Subject], Problems]
ASSERTIONS: dict[str, tuple[str, Check]] = {
    "A00_ROUNDTRIP_PARSE": (V, loading.loads),
    "A01_NO_LEGACY_TOPLEVEL_CONSTRAINT_ARRAYS": (V, structure.no_legacy_constraint_arrays),
    "A02_NO_BONE_TRANSFORM_KEY": (V, structure.no_bone_transform_key),
    "A03_REGION_WIDTH_HEIGHT_FINITE": (V, geometry.region_sizes),
    "A04_MESH_TRIANGLES_AND_ENCODING": (V, geometry.triangles_and_encoding),
    "A05_CURVE_ARRAY_LENGTH": (V, animations.curve_lengths),
    "A06_ATLAS_PAGE_SIZE_MATCHES_PNG": (V, pages.page_sizes_match),
    "A07_ATLAS_TEXT_SHAPE": (V, pages.text_shape),
    "A08_REGION_NAMES_MATCH_ATTACHMENTS": (V, pages.regions_match_attachments),
    "A09_ANIMATION_DURATION_MATCHES_SPEC": (V, animations.durations_match),
    "A10_NO_NAN_AFTER_STEPPING": (V, stepping.stays_finite),
    "A11_NO_CLIPPING_ATTACHMENTS": (R, policy.no_clipping),
    "A12_NO_DARK_COLOR": (R, policy.no_dark_colour),
    "A13_MESH_BUDGET": (R, policy.mesh_budget),
    "A14_NO_FULL_FRAME_MESH": (R, policy.no_full_frame_mesh),
    "A15_IDLE_NO_MESH_BONE_KEYS": (R, policy.idle_leaves_meshes),
    "A16_SKELETON_VERSION_4_3": (V, structure.version),
    "A17_ATLAS_PAGE_FILES_EXIST": (V, pages.page_files_exist),
    "A18_DETERMINISTIC_EMIT": (V, structure.deterministic),
    "A19_OVERLAY_PNGS_HAVE_ALPHA": (R, pages.overlays_have_alpha),
    "A20_MESH_WEIGHTS_COHERENT": (V, geometry.weights_coherent),
    "A21_MESH_RIM_PINNED": (T, policy.rims_pinned),
    "A22_MESH_UVS_IN_UNIT_RANGE": (V, geometry.uvs_in_range),
    "A23_PHYSICS_CONSTRAINT_EFFECTIVE": (V, structure.physics_effective),
    "A24_AXIS_SPACE_STROKE": (T, policy.stroke_on_axis),
    "A25_DETACHED_BONE_PARENTAGE": (T, policy.detached_bones),
    "A26_SLOT_DRAW_ORDER": (T, policy.slot_order),
    "A27_REGION_NAME_MATCHES_PAGE_FILENAME": (R, pages.regions_named_after_pages),
    "A28_RIBBON_ROWS_SHARE_WEIGHTS": (T, policy.ribbon_rows_agree),
    "A29_STROKE_WITHIN_CONTACT_DEPTH": (T, policy.within_contact_depth),
    "A30_STROKE_WITHIN_CAP_CONTAINMENT": (T, policy.within_cap),
    "A31_DRAW_ORDER_OFFSETS_RESOLVE": (V, animations.draw_order_resolves),
    "A32_EVENT_KEYS_RESOLVE": (V, animations.events_resolve),
    "A33_VERTEX_ATTACHMENT_GEOMETRY": (V, geometry.polygon_geometry),
    "A34_CONSTRAINT_TIMELINE_TARGETS": (V, animations.constraint_targets),
    "A35_DEFORM_KEYS_FIT_THE_ATTACHMENT": (V, animations.deforms_fit),
    "A36_BONE_PARENTS_RESOLVE": (V, structure.parents_resolve),
    "A37_MODE_NAMES_KNOWN": (V, structure.modes_known),
    "A38_TYPES_KNOWN": (V, structure.types_known),
    "A39_ATTACHMENT_NAMES_RESOLVE": (V, structure.attachment_names_resolve),
    "A40_SKINS_IS_AN_ARRAY": (V, structure.skins_is_an_array),
    "A41_NO_LEGACY_KEYS": (V, structure.no_legacy_keys),
    "A42_KEY_TIMES_ASCEND": (V, animations.times_ascend),
    "A43_CURVE_HANDLES_ABSOLUTE": (V, animations.handles_absolute),
    "A44_NAMES_UNIQUE": (V, structure.names_unique),
    "A45_MESH_HULL_IN_RANGE": (V, geometry.hulls_in_range),
    "A46_REGIONS_INSIDE_THEIR_PAGE": (V, pages.regions_in_bounds),
    "A47_IK_CHAINS_SOLVABLE": (V, structure.ik_chains_solvable),
    "A48_PATH_GEOMETRY": (V, geometry.path_geometry),
}


def is_html(profile: str) -> bool:
    if profile not in PROFILES:
        raise UsageError(unknown("profile", profile, PROFILES))
    return profile == "spine-html"


def examine(subject: Subject, names: Iterable[str] = ASSERTIONS) -> Report:
    results = []
    for name in names:
        kind, check = ASSERTIONS[name]
        if kind == V or subject.html:
            results += _run(name, check, subject)
        else:
            results.append(Result(name, PROF, kind))
    return Report(PROFILES[subject.html], results, subject.stats, notes=structure.notes(subject))


def _run(name: str, check: Check, subject: Subject) -> list[Result]:
    try:
        problems = list(islice(check(subject), MAX_FAILURES + 1))
    except Skip as reason:
        return [Result(name, SKIP, str(reason))]
    if len(problems) > MAX_FAILURES:
        problems[-1] = "there are more; mend these first"
    return [Result(name, FAIL, problem) for problem in problems] or [Result(name, PASS)]
