"""Cast an actor: check what the score asks of its subject, then size and dress its views."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...model.character import Character
from ...plumbing.errors import InputError, Refusal
from ...plumbing.files import read_json, write_json
from ...plumbing.paths import View, frame_label
from ...plumbing.step import Job
from ...poses.library import builtin_clips
from ...poses.mocap.clip import bvh_motion
from ...puppet.stored import read_character, write_character
from ...settings.wording import suggest
from ...spine.emit import is_crisp
from ...spine.paths import INDEX
from ...spine.props import with_props
from ...spine.rig import Cast
from ..layout import ROLE_FACTS
from ..score.defaults import usual_height
from ..score.timeline import MAIN_VIEW, fit_view
from .baking import spec_motion, write_baked
from .regrade import regraded
from .role import fit_file
from .settings import RoleSettings
from .skin import in_skin

LONGEST = 1.9  # heights: a longer subject of unstated height is shrunk to fit the default camera


def write_role(job: Job[RoleSettings]) -> None:
    settings, folder = job.settings, job.output("role")
    folder.mkdir(exist_ok=True)
    frames = {frame_label(frame): frame for frame in settings.candidates}
    found = {
        frame_label(frame): _character(job, frame, use) for frame, use in settings.frames.items()
    }
    index = read_json(job.input("clips") / INDEX) if "clips" in job.inputs else {}
    aliases = {MAIN_VIEW: index["view"] if settings.main is None else frame_label(settings.main)}
    for name, path in zip(settings.fits, job.input_list("fits"), strict=True):
        aliases[fit_view(name)] = read_json(path)["view"]
        shutil.copyfile(path, fit_file(folder, name))
    for name, clip in settings.baked.items():
        stated = aliases[MAIN_VIEW] if clip.view is None else frame_label(clip.view)
        aliases[fit_view(name)] = index["clips"][name]["view"] if clip.motion else stated
    shown = sorted({*found, *aliases.values()})
    # Props are placed, and skins painted, on the view that the subject's own skeleton has.
    home = index.get("view", aliases[MAIN_VIEW])
    for label in sorted({*shown, home} - set(found)):
        found[label] = read_character(View(settings.subject, frames[label]).puppet_path)
    main = found[aliases[MAIN_VIEW]]
    _check_clips(settings, [found[label] for label in shown])
    handles = {label: found[label].skeleton.names for label in shown}
    _check_regrades(settings, (name for names in handles.values() for name in names))
    regrades = [regrade for _, regrade in settings.regrades]
    dressed = _dressed(settings, Cast(settings.subject, found, home), frames[home])
    characters = {label: dressed[label] for label in shown}
    for label, character in characters.items():
        write_character(folder / f"{label}.npz", character)
    for name, clip in settings.baked.items():
        label = aliases[fit_view(name)]
        if clip.bvh:
            motion = bvh_motion(found[label], clip.bvh, clip)
        else:
            loop = index["clips"][name]["loop"]
            motion = spec_motion(job.input("clips"), name, label, found[label], loop)
        write_baked(fit_file(folder, name), label, motion)
    height = settings.height or settings.manner.height or _default_height(main)
    scales = {label: main.height / character.height for label, character in characters.items()}
    facts = {
        "aliases": aliases,
        "height": height,
        "unit": height / main.height,
        "scales": scales,
        "crisp": is_crisp(Cast(settings.subject, found, aliases[MAIN_VIEW])),
        "props": list(settings.props),
        "regraded": [
            [label for label in characters if regrade.handle in handles[label]]
            for regrade in regrades
        ],
        "manner": settings.manner.model_dump(),
        "own_clips": {
            name: clip.model_dump(mode="json", by_alias=True, exclude_unset=True)
            for name, clip in settings.own_clips.items()
        },
    }
    write_json(folder / ROLE_FACTS, facts)


def _dressed(settings: RoleSettings, cast: Cast, frame: int) -> Mapping[str, Character]:
    """Each view in its skin, regraded, and then with its props. `frame` is that of `cast.main`."""
    views = cast.characters
    if settings.skin:
        name, skin = settings.skin
        layers = View(settings.subject, frame).layers_path if skin.layers else None
        views = in_skin(cast, name, skin, layers)
    regrades = [regrade for _, regrade in settings.regrades]
    views = {label: regraded(character, regrades) for label, character in views.items()}
    return with_props(replace(cast, characters=views), settings.props).characters


def _default_height(character: Character) -> float:
    length = float(character.vertices[:, 0].max() - character.vertices[:, 0].min())
    return usual_height(character.plan) * min(LONGEST * character.height / length, 1)


def _character(job: Job[RoleSettings], frame: int, use: str) -> Character:
    view = View(job.settings.subject, frame)
    try:
        return read_character(view.puppet_path)
    except Refusal as refusal:
        others = sorted(job.settings.candidates, key=lambda other: abs(other - frame))
        rigged = (f for f in others if _is_rigged(View(view.subject, f).puppet_path))
        nearest = ", ".join(frame_label(f) for _, f in zip(range(2), rigged, strict=False))
        raise InputError(
            f"{use} {view.subject} {view.label}, which could not be rigged.\n"
            f"  {refusal.reason.rstrip('.')}. See {view.heat_path.as_posix()}.\n"
            f"  Use a rigged frame{f' (nearest: {nearest})' if nearest else ''}, or correct this "
            f"one in\n  pipeline.yaml under subjects.{view.subject}.overrides.{view.label}.joints."
        ) from None


def _is_rigged(path: Path) -> bool:
    try:
        read_character(path)
    except Refusal:
        return False
    return True


def _check_clips(settings: RoleSettings, views: Sequence[Character]) -> None:
    built_in = dict.fromkeys(name for view in views for name in builtin_clips(view))
    known = [*built_in, *settings.own_clips]
    for name, use in settings.clips.items():
        if name in known:
            continue
        if move := views[0].plan.clips.get(name):
            raise InputError(
                f'{use} "{name}" needs a {move.needs} held clear of the body, and no view of '
                f"{settings.subject} that is cast has one. Cast a frame that shows one spread"
            )
        raise InputError(f'{use} {settings.subject} has no clip "{name}". {suggest(name, known)}')


def _check_regrades(settings: RoleSettings, handles: Iterable[str]) -> None:
    known = list(dict.fromkeys(handles))
    for use, regrade in settings.regrades:
        if regrade.handle not in known:
            found = f'{settings.subject} has no handle "{regrade.handle}"'
            raise InputError(f"{use} {found}. {suggest(regrade.handle, known)}")
