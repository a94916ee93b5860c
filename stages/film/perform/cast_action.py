"""Cast an actor: check what the score asks of its subject, then size and regrade its views."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from ...model.character import Character
from ...plumbing.errors import InputError, Refusal
from ...plumbing.files import read_json, write_json
from ...plumbing.paths import View, frame_label
from ...plumbing.step import Job
from ...poses.library import builtin_clips
from ...puppet.stored import read_character, write_character
from ...settings.wording import suggest
from ...spine.paths import INDEX
from ..layout import ROLE_FACTS
from ..score.defaults import usual_height
from ..score.timeline import MAIN_VIEW, fit_view
from .regrade import regraded
from .role import fit_file
from .settings import RoleSettings

LONGEST = 1.9  # heights: a longer subject of unstated height is shrunk to fit the default camera


def write_role(job: Job[RoleSettings]) -> None:
    settings, folder = job.settings, job.output("role")
    folder.mkdir(exist_ok=True)
    frames = {frame_label(frame): frame for frame in settings.candidates}
    characters = {
        frame_label(frame): _character(job, frame, use) for frame, use in settings.frames.items()
    }
    if settings.main is None:
        aliases = {MAIN_VIEW: read_json(job.input("clips") / INDEX)["view"]}
    else:
        aliases = {MAIN_VIEW: frame_label(settings.main)}
    for name, path in zip(settings.fits, job.input_list("fits"), strict=True):
        aliases[fit_view(name)] = read_json(path)["view"]
        shutil.copyfile(path, fit_file(folder, name))
    for label in set(aliases.values()) - set(characters):
        characters[label] = read_character(View(settings.subject, frames[label]).puppet_path)
    characters = dict(sorted(characters.items()))
    main = characters[aliases[MAIN_VIEW]]
    _check_clips(settings, main)
    handles = {label: each.skeleton.names for label, each in characters.items()}
    _check_regrades(settings, (name for names in handles.values() for name in names))
    regrades = [regrade for _, regrade in settings.regrades]
    for label, character in characters.items():
        write_character(folder / f"{label}.npz", regraded(character, regrades))
    height = settings.height or settings.manner.height or _default_height(main)
    scales = {label: main.height / character.height for label, character in characters.items()}
    facts = {
        "aliases": aliases,
        "height": height,
        "unit": height / main.height,
        "scales": scales,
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


def _check_clips(settings: RoleSettings, character: Character) -> None:
    known = [*builtin_clips(character), *settings.own_clips]
    for name, use in settings.clips.items():
        if name not in known:
            raise InputError(
                f'{use} {settings.subject} has no clip "{name}". {suggest(name, known)}'
            )


def _check_regrades(settings: RoleSettings, handles: Iterable[str]) -> None:
    known = list(dict.fromkeys(handles))
    for use, regrade in settings.regrades:
        if regrade.handle not in known:
            found = f'{settings.subject} has no handle "{regrade.handle}"'
            raise InputError(f"{use} {found}. {suggest(regrade.handle, known)}")
