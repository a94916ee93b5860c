"""build/assets.json: everything found that is in the film, and all that was done to it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...plumbing.files import read_json
from ...plumbing.paths import View
from ..layout import ROLE_FACTS
from .settings import TraceSettings


def list_assets(settings: TraceSettings, roles: Sequence[Path]) -> dict[str, Any]:
    subjects, regrades = [], []
    for (actor, listed), role in zip(settings.cast.items(), roles, strict=True):
        facts = read_json(role / ROLE_FACTS)
        views = [View(listed.subject, int(label[1:])) for label in facts["scales"]]
        subjects.append(
            {
                "actor": actor,
                "name": listed.subject,
                "source": listed.source,
                "credit": listed.credit,
                "frames": [view.label for view in views],
                "heat_maps": [view.heat_path.as_posix() for view in views],
            }
        )
        for (handle, what), frames in zip(listed.regrades, facts["regraded"], strict=True):
            regrade = {"handle": handle, "frames": frames, "what": what}
            regrades.append({"actor": actor, "subject": listed.subject, **regrade})
    return {
        "subjects": subjects,
        "regrades": regrades,
        **settings.assets,
        "sounds": settings.sounds,
    }
