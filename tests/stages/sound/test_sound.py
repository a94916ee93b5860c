import json
import wave

import numpy as np
import pytest
from foundrig.plumbing.errors import InputError
from foundrig.plumbing.step import Job
from foundrig.plumbing.video import VideoWriter, join_segments
from foundrig.sound.action import write_sound
from foundrig.sound.levels import measure_sound
from foundrig.sound.settings import SoundCue, Soundtrack
from pydantic import ValidationError

SECONDS = 4


def soundtrack(folder, *cues):
    (folder / "steps.json").write_text(json.dumps({"dog": [1.0, 1.5, 2.0], "cat": [0.2]}))
    job = Job(
        Soundtrack(cues=tuple(SoundCue(**cue) for cue in cues), duration=SECONDS),
        {"footfalls": [folder / "steps.json"]},
        {"sound": folder / "sound.wav", "cues": folder / "cues.json"},
        folder,
    )
    write_sound(job)
    return job


def heard(folder, *cues):
    soundtrack(folder, *cues)
    with VideoWriter(folder / "picture.mp4", 16, 16, 1) as writer:
        for _ in range(SECONDS):
            writer.write(np.zeros((16, 16, 3), np.uint8))
    join_segments([folder / "picture.mp4"], folder / "film.mp4", 1, folder / "sound.wav")
    return measure_sound(folder / "film.mp4", folder / "cues.json")


def samples(path):
    with wave.open(str(path)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2) / 32767


@pytest.mark.parametrize(
    "kind", ["room", "crickets", "projector", "hum", "paws", "latch", "creak", "voice"]
)
def test_each_kind_is_heard_in_the_film_at_its_level(tmp_path, kind):
    (cue,) = heard(tmp_path, {"kind": kind, "at": 0.5, "level": -28})["cues"]
    assert cue["measured"] == pytest.approx(-28, abs=1.5)
    assert not samples(tmp_path / "sound.wav")[:24000].any()


def test_a_loud_call_does_not_clip_and_onsets_are_found_over_a_bed(tmp_path):
    result = heard(
        tmp_path,
        {"kind": "room", "level": -35},
        {"kind": "voice", "at": 0.9, "level": -10},
        {"kind": "voice", "voice": "breathy", "at": 2.5, "syllables": 2},
    )
    room, call, soft = result["cues"]
    assert result["clipped"] == 0 and result["peak"] < -0.5
    assert [c["measured"] for c in (room, call, soft)] == pytest.approx([-35, -10, -23], abs=1)
    assert [call["onset"], soft["onset"]] == pytest.approx([0.9, 2.5], abs=0.06)


def test_measures_come_from_the_film_and_not_from_the_cues(tmp_path):
    heard(tmp_path, {"kind": "voice", "at": 1.2, "level": -30})
    soundtrack(tmp_path, {"kind": "voice", "at": 1.0, "level": -10})
    (cue,) = measure_sound(tmp_path / "film.mp4", tmp_path / "cues.json")["cues"]
    assert cue["measured"] < -29 and cue["onset"] == pytest.approx(1.2, abs=0.03)


def test_paws_fall_on_their_own_actor_s_steps_and_are_panned(tmp_path):
    soundtrack(tmp_path, {"kind": "paws", "actor": "dog", "until": 1.8, "pan": -1})
    left, right = samples(tmp_path / "sound.wav").T
    assert set(np.flatnonzero(left) // 12000) == {4, 6}
    assert not right.any()


def test_too_loud_a_mix_is_limited_with_a_warning(tmp_path):
    job = soundtrack(tmp_path, {"kind": "latch", "at": 2, "level": 0})
    assert np.abs(samples(tmp_path / "sound.wav")).max() < 0.81
    assert "too loud near 2 s" in job.warnings[0]


def test_a_user_s_file_is_resampled_levelled_and_looped(tmp_path):
    with wave.open(str(tmp_path / "tone.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((900 * np.sin(np.arange(8000) * np.pi / 8)).astype("<i2").tobytes())
    cue = {"kind": "file", "file": tmp_path / "tone.wav", "level": -20, "loop": True}
    soundtrack(tmp_path, cue)
    last_second = samples(tmp_path / "sound.wav")[-48000:, 0]
    assert np.abs(np.fft.rfft(last_second)).argmax() == 500
    assert last_second.std() == pytest.approx(0.1, rel=0.03)


def test_a_file_plays_and_loops_from_its_start_point(tmp_path):
    rate, pitches = 8000, np.repeat([200, 500, 1000], 8000)
    with wave.open(str(tmp_path / "scale.wav"), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((900 * np.sin(np.cumsum(pitches) * 2 * np.pi / rate)).astype("<i2"))
    cue = {"kind": "file", "file": tmp_path / "scale.wav", "loop": True}
    soundtrack(tmp_path, cue | {"start": 1})
    seconds = samples(tmp_path / "sound.wav")[:, 0].reshape(SECONDS, -1)
    assert np.abs(np.fft.rfft(seconds)).argmax(axis=1).tolist() == [500, 1000, 500, 1000]
    with pytest.raises(InputError, match=r"lasts 3\.00 s, so it cannot start at 5 s"):
        soundtrack(tmp_path, cue | {"start": 5})


def test_a_file_that_is_not_sound_is_named(tmp_path):
    (tmp_path / "bark.wav").write_text("woof")
    with pytest.raises(InputError, match=r"bark\.wav cannot be read as sound"):
        soundtrack(tmp_path, {"kind": "file", "file": tmp_path / "bark.wav"})


@pytest.mark.parametrize(
    ("cue", "message"),
    [
        ({"kind": "file"}, "names no file"),
        ({"kind": "latch", "syllables": 2}, "syllables is for cues of kind voice"),
        ({"kind": "room", "at": 3, "until": 2}, "after at"),
    ],
)
def test_a_cue_that_makes_no_sense_is_refused(cue, message):
    with pytest.raises(ValidationError, match=message):
        SoundCue(**cue)
