"""Where the film's files are, relative to the project."""

from pathlib import Path

from ..plumbing.paths import BUILD

FILM_PATH = BUILD / "film.mp4"
TRACE_PATH = BUILD / "trace.json"
ASSETS_PATH = BUILD / "assets.json"
STILLS = BUILD / "stills"

WORK = BUILD / "film"
SCENERY_PATH = WORK / "scenery"
LETTERING_PATH = WORK / "missing_letters.json"
CARD_PATH = WORK / "card.png"
FOOTFALLS_PATH = WORK / "footfalls.json"
ROLE_FACTS = "role.json"  # in a role's folder
BLOCKING = "blocking.json"  # beside a segment's skeletons
ANIMATION = "performance"


def role_path(actor: str) -> Path:
    return WORK / "cast" / actor


def segment_path(number: int) -> Path:
    return WORK / f"{number:03d}"


def backdrop_path(number: int) -> Path:
    return WORK / "backdrop" / f"{number:03d}"
