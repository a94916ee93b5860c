"""The `sound` task. The film declares it, since the cues are in the score."""

from collections.abc import Sequence
from pathlib import Path

from ..plumbing.paths import BUILD
from ..plumbing.step import Step
from ..settings.document import Document
from ..sound.settings import SoundCue, Soundtrack
from .casting import line_of

SOUND_PATH = BUILD / "film" / "sound.wav"
CUES_PATH = BUILD / "film" / "sound.json"


def sound_step(
    cues: Sequence[SoundCue], duration: float, footfalls_path: Path, document: Document
) -> Step:
    starts = {i: line_of(document, "sound", i, "start") for i, cue in enumerate(cues) if cue.start}
    return Step(
        name="sound",
        action="sound.action:write_sound",
        inputs={
            "files": [cue.file for cue in cues if cue.file],
            "footfalls": [footfalls_path] if any(cue.kind == "paws" for cue in cues) else [],
        },
        settings=Soundtrack(cues=tuple(cues), duration=duration, starts=starts),
        outputs={"sound": SOUND_PATH, "cues": CUES_PATH},
    )
