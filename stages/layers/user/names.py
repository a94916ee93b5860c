"""Which chains an artist's name for a layer may mean."""

import re
from collections.abc import Collection, Sequence

from ...decode.listing import plain_name
from ...model.chains import SIDES, Chain
from ...model.plan import TRUNK_LAYER

_SYNONYMS = {
    "torso": "trunk",
    TRUNK_LAYER: "trunk",
    "fore": "front",
    "foreleg": "front leg",
    "frontleg": "front leg",
    "hindleg": "hind leg",
    "rear": "hind",
    "paw": "leg",
    "hoof": "leg",
    "foot": "leg",
    "thigh": "leg",
    "shin": "leg",
    "hand": "arm",
    "forearm": "arm",
}


def chains_named(names: Sequence[str], chains: Collection[Chain]) -> list[Chain]:
    """Return the chains that a layer's name, and then its groups', narrow it to; or none.

    "Left" and "right" say nothing, since either may be the near side.
    """
    fitting, telling = list(chains), False
    for name in reversed(names):
        words = _words(name)
        for fits in (
            [c for c in fitting if c.role in words],
            [c for c in fitting if c.role != "trunk" and _words(c.pair) <= words],
        ):
            narrowed = [chain for chain in fitting if chain in fits]
            # "Front" alone is as likely to be a depth as a pair of legs.
            if narrowed and (telling or words != {"front"}):
                fitting, telling = narrowed, True
    sides = [side for name in names for side in SIDES if side in _words(name)]
    sided = [chain for chain in fitting if sides and chain.side == sides[-1]]
    return sided or (fitting if telling else [])


def _words(name: str) -> set[str]:
    """
    >>> sorted(_words("02_ForeLegs far (copy)"))
    ['copy', 'far', 'front', 'leg']
    """
    words = re.findall(r"[^\W\d_]+", plain_name(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    singular = (word.removesuffix("s") for word in words)
    return {part for word in singular for part in _SYNONYMS.get(word, word).split()}
