"""The `sound` task. The film declares it, since the cues are in the score."""

from collections.abc import Sequence
from pathlib import Path

from ..plumbing.paths import BUILD
from ..plumbing.step import Step
from ..sound.settings import SoundCue, Soundtrack

SOUND_PATH = BUILD / "film" / "sound.wav"
CUES_PATH = BUILD / "film" / "sound.json"


def sound_step(cues: Sequence[SoundCue], duration: float, footfalls_path: Path) -> Step:
    return Step(
        name="sound",
        action="sound.action:write_sound",
        inputs={
            "files": [cue.file for cue in cues if cue.file],
            "footfalls": [footfalls_path] if any(cue.kind == "paws" for cue in cues) else [],
        },
        settings=Soundtrack(cues=tuple(cues), duration=duration),
        outputs={"sound": SOUND_PATH, "cues": CUES_PATH},
    )
