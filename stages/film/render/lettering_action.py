"""Try the font on every text before anything is drawn."""

from ...plumbing.files import write_json
from ...plumbing.step import Job
from .settings import LetteringSettings
from .text import font_at, missing_letters

TRIAL_SIZE = 32


def check_lettering(job: Job[LetteringSettings]) -> None:
    font = font_at(job.input("font") if "font" in job.inputs else None, TRIAL_SIZE)
    missing = {text: missing_letters(text, font) for text in job.settings.texts}
    for text, letters in missing.items():
        if letters:
            job.warn(f'the font has no {letters} for "{text}". Name one that has, as `font`')
    write_json(job.output("missing"), sorted(set("".join(missing.values()))))
