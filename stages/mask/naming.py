"""The names that labelling tools give to pictures, and the source's names within them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from ..decode.listing import natural_key, plain_name
from ..plumbing.errors import InputError

LABEL_STUDIO = re.compile(r"^[0-9a-f]{8}(-|__)")  # c41f09aa-dog_0.png
ROBOFLOW = re.compile(r"(_[a-z]{3,4})?\.rf\.[0-9a-z]+")  # dog_1_png.rf.HASH.jpg
HASH = re.compile(r"(?<![0-9a-z])(?=\d*[a-f])(?=[a-f]*\d+[a-f])[0-9a-f]{8,}(?![0-9a-z])")


def stem_of(name: str) -> str:
    return plain_name(PureWindowsPath(name).stem)


def original_stems(names: Sequence[str]) -> list[str]:
    """Return each picture's stem, less what Label Studio or Roboflow added.

    >>> original_stems(["images/c41f09aa-Dog_0.png", "dog_1_png.rf.9f2c.jpg"])
    ['dog_0', 'dog_1']
    """
    stems = [ROBOFLOW.sub("", stem_of(name)) for name in names]
    # A date has eight digits too.
    if any(LABEL_STUDIO.match(stem) and not stem[:8].isdigit() for stem in stems):
        return [LABEL_STUDIO.sub("", stem) for stem in stems]
    return stems


def frames_by_name(path: Path, names: Sequence[str], sources: Sequence[str]) -> list[int | None]:
    """Return the frame of the source's picture that each name means, or None where none does."""
    exact = {stem_of(source): frame for frame, source in enumerate(sources)}
    loose: dict[str, list[int]] = {}
    for stem, frame in exact.items():
        loose.setdefault(_words(stem), []).append(frame)
    frames: list[int | None] = []
    for name, stem in zip(names, original_stems(names), strict=True):
        found = exact.get(stem_of(name), exact.get(stem))
        alike = loose.get(_words(stem), []) if found is None else [found]
        if len(alike) > 1:
            raise InputError(
                f'{path.as_posix()}: "{name}" could be {sources[alike[0]]} or {sources[alike[1]]}.'
                "\n  Give it the exact name of its picture."
            )
        frames.append(alike[0] if alike else None)
    return frames


def frames_by_order(path: Path, names: Sequence[str]) -> list[int]:
    """Return each name's place in natural order. Names whose order means nothing are refused."""
    stems = original_stems(names)
    order = sorted(range(len(stems)), key=lambda index: natural_key(f"{stems[index]}.png"))
    hashes = {tuple(HASH.findall(stem)) for stem in stems}
    twice = [(a, b) for a, b in pairwise(order) if stems[a] == stems[b]]
    if twice or len(hashes) > 1:
        one, other = (names[index] for index in (twice[0] if twice else order[:2]))
        raise InputError(
            f'{path.as_posix()}: names such as "{one}" and "{other}" do not say which frame each '
            "is.\n  Keep one for each frame, named as the source's pictures are, or f000, f001 and "
            "so on."
        )
    places = {index: frame for frame, index in enumerate(order)}
    return [places[index] for index in range(len(names))]


def _words(stem: str) -> str:
    """Tools turn spaces and punctuation into _, - or %20."""
    return "_".join(re.findall(r"[^\W_]+", unquote(stem)))
