"""Try the font on every title before anything is drawn."""

from collections.abc import Iterable, Iterator

from ...lettering.shaping import Typeface, code_points, tidy
from ...plumbing.files import write_json
from ...plumbing.step import Job
from .settings import LetteringSettings

MOST_NAMED = 8


def check_lettering(job: Job[LetteringSettings]) -> None:
    face = Typeface(job.input("font") if "font" in job.inputs else None)
    for warning in font_warnings(face, job.settings.texts):
        job.warn(warning)
    missing = {cluster for text in job.settings.texts for cluster in face.missing(text)}
    write_json(job.output("missing"), sorted(missing))


def font_warnings(face: Typeface, texts: Iterable[str]) -> Iterator[str]:
    for text in dict.fromkeys(texts):
        quoted = tidy(text)[:60] + "..." * (len(text) > 60)
        if missing := face.missing(text):
            yield (
                f'no font has {_named(missing)}, so a gap is left in "{quoted}". '
                "Reword it, or name a font with outlines for that as `font`"
            )
        if borrowed := face.borrowed(text):
            yield f'your `font` has no {_named(borrowed)}, so the built-in one helps in "{quoted}"'


def _named(clusters: list[str]) -> str:
    names = [f"{c} ({code_points(c)})" if c[0].isprintable() else code_points(c) for c in clusters]
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
