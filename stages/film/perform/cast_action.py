"""Cast an actor: check what the score asks of its subject, then size and regrade its views."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from ...fit.clip import read_clip
from ...geometry.mesh import Mesh
from ...handles.anatomy import Anatomy
from ...plumbing.errors import InputError, Refusal
from ...plumbing.files import read_arrays, read_json, write_json
from ...plumbing.paths import View, frame_label
from ...plumbing.step import Job
from ...poses.library import builtin_clips
from ...puppet.model import Puppet, read_puppet, write_puppet
from ...settings.wording import suggest
from ...spine.paths import INDEX
from ..layout import ROLE_FACTS
from ..score.defaults import HEIGHTS
from ..score.model import Regrade
from ..score.timeline import MAIN_VIEW, fit_view
from .regrade import regraded
from .role import fit_file
from .settings import RoleSettings

LONGEST = 1.9  # heights: a longer subject of unstated height is shrunk to fit the default camera


def write_role(job: Job[RoleSettings]) -> None:
    settings, folder = job.settings, job.output("role")
    folder.mkdir(exist_ok=True)
    frames = {frame_label(frame): frame for frame in settings.candidates}
    puppets = {
        frame_label(frame): _puppet(job, frame, use) for frame, use in settings.frames.items()
    }
    if settings.main is None:
        aliases = {MAIN_VIEW: read_json(job.input("clips") / INDEX)["view"]}
    else:
        aliases = {MAIN_VIEW: frame_label(settings.main)}
    for name, path in zip(settings.fits, job.input_list("fits"), strict=True):
        aliases[fit_view(name)] = read_clip(path).view
        shutil.copyfile(path, fit_file(folder, name))
    for label in set(aliases.values()) - set(puppets):
        puppets[label] = read_puppet(View(settings.subject, frames[label]).puppet_path)
    puppets = dict(sorted(puppets.items()))
    main = puppets[aliases[MAIN_VIEW]]
    _check_clips(settings, main)
    handles = {label: _handles(View(settings.subject, frames[label])) for label in puppets}
    _check_regrades(settings, (name for names in handles.values() for name in names))
    regrades = [regrade for _, regrade in settings.regrades]
    for label, puppet in puppets.items():
        view = View(settings.subject, frames[label])
        write_puppet(folder / f"{label}.npz", _regraded(view, puppet, handles[label], regrades))
    height = settings.height or _default_height(main)
    scales = {label: main.height / puppet.height for label, puppet in puppets.items()}
    facts = {
        "aliases": aliases,
        "height": height,
        "unit": height / main.height,
        "scales": scales,
        "regraded": [
            [label for label in puppets if regrade.handle in handles[label]] for regrade in regrades
        ],
        "own_clips": {
            name: clip.model_dump(exclude_none=True) for name, clip in settings.own_clips.items()
        },
    }
    write_json(folder / ROLE_FACTS, facts)


def _regraded(view: View, puppet: Puppet, handles: list[str], regrades: list[Regrade]) -> Puppet:
    present = [regrade for regrade in regrades if regrade.handle in handles]
    if not present:
        return puppet
    columns = [handles.index(regrade.handle) for regrade in present]
    weights = read_arrays(view.weights_path)["weights"][:, columns]
    return regraded(puppet, Mesh(**read_arrays(view.mesh_path)), weights, present)


def _default_height(puppet: Puppet) -> float:
    length = float(puppet.vertices[:, 0].max() - puppet.vertices[:, 0].min())
    return HEIGHTS[puppet.body] * min(LONGEST * puppet.height / length, 1)


def _handles(view: View) -> list[str]:
    return [handle.name for handle in Anatomy.from_json(read_json(view.handles_path)).handles]


def _puppet(job: Job[RoleSettings], frame: int, use: str) -> Puppet:
    view = View(job.settings.subject, frame)
    try:
        return read_puppet(view.puppet_path)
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
        read_puppet(path)
    except Refusal:
        return False
    return True


def _check_clips(settings: RoleSettings, puppet: Puppet) -> None:
    known = [*builtin_clips(puppet), *settings.own_clips]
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
