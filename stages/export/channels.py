"""A skeleton's timelines as functions of time."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rigc.node import Node, Source
from rigc.runtime.animation import BONE_CHANNELS
from rigc.runtime.tracks import Curve, Timeline

from ..spine.rig import Spec

# The timelines that key all of a property, with the value of a channel that is not keyed.
WHOLE_TIMELINES = {"rotate": 0.0, "translate": 0.0, "scale": 1.0, "shear": 0.0}


def curves_of(keys: list[Spec], rows: Sequence[Sequence[float]], before: float) -> list[Curve]:
    """Return a curve for each channel of a timeline. `rows` has each key's values."""
    timeline = Timeline(Node({"keys": keys}, Source(Path("skeleton.json"))).items("keys"))
    columns = enumerate(zip(*rows, strict=True))
    return [timeline.curve(list(values), before, channel) for channel, values in columns]


def bone_curves(timelines: Mapping[str, list[Spec]], whole: str) -> list[Curve]:
    """Return the channels of one of WHOLE_TIMELINES, from whichever of a bone's timelines key them.

    Values are as keyed: added to the setup pose's, or multiplying its scale.
    """
    neutral = WHOLE_TIMELINES[whole]
    found = {field: Curve([], [], neutral, set(), {}) for field in BONE_CHANNELS[whole].values()}
    for name, keys in timelines.items():
        if name.startswith(whole):
            rows = [[key.get(field, neutral) for field in BONE_CHANNELS[name]] for key in keys]
            found.update(
                zip(BONE_CHANNELS[name].values(), curves_of(keys, rows, neutral), strict=True)
            )
    return list(found.values())
