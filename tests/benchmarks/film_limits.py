"""Peak memory and disk of a film at each limit of the score."""

import os
import tempfile
import wave
from pathlib import Path

import cv2
import numpy as np
import yaml
from foundrig.film.score.model import MAX_ACTORS, MAX_BEATS, MAX_LIGHTS, MAX_PIECES

from tests.kennel import make_kennel

LARGEST, LONGEST = "4096x4096", 1800
CAMERA = {"position": [0, 1.5, -6], "target": [0, 1.5, 0], "fov": 50}


def run(data):
    with tempfile.TemporaryDirectory() as name:
        project = make_kennel(Path(name))
        project.environment["FOUNDRIG_WORKERS"] = "1"
        write_pictures(project.root / "archive")
        write_recording(project.root / "archive/long.wav")
        project.doit("film")  # rigs the dog, and compiles the kernels
        for label, score in SCORES.items():
            yield f"{label}: {measure(project, score())}"


def measure(project, score, tasks=("film",)):
    """The peak is the kernel's own count, of doit or its worker, whichever is larger."""
    text = yaml.safe_dump(score, sort_keys=False)
    (project.root / "archive/score.yaml").write_text(text, encoding="utf-8")
    with project.start(*tasks) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert not status, output
    disk = sum(path.stat().st_size for path in project.root.glob("build/film/**/scenery/*"))
    return f"peak {usage.ru_maxrss * 1024 / 1e6:.0f} MB (limit 1,000); scenery {disk / 1e6:.0f} MB"


def write_pictures(folder):
    noise = np.random.default_rng(0).integers(256, size=(48, 64, 3), dtype=np.uint8)
    cv2.imwrite(str(folder / "phone.jpg"), cv2.resize(noise, (8064, 6048)))
    picture = cv2.imencode(".jpg", cv2.resize(noise, (1600, 1200)))[1].tobytes()
    for number in range(MAX_PIECES):
        (folder / f"{number}.jpg").write_bytes(picture)


def write_recording(path):
    second = (9000 * np.sin(np.arange(8000) * np.pi / 8)).astype("<i2").tobytes()
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(second * LONGEST)


def tiled_walls():
    walls = {
        f"wall {n}": {
            "plane": [[-20, 0, 1 + n], [20, 3 + n / 2, 1 + n]],
            "surface": {"image": f"archive/{n}.jpg", "tile": 1},
        }
        for n in range(MAX_PIECES)
    }
    return {"duration": 0.125, "camera": CAMERA, "cast": {"dog": {}}, "set": walls}


def everything():
    """500 boxes, all in sight: half with a picture each, and one from a 48-megapixel camera."""
    pieces = {}
    for n in range(MAX_PIECES):
        x, y = n % 20 * 0.6 - 6, n // 20 * 0.9
        surface = {"image": f"archive/{n or 'phone'}.jpg"} if n % 2 == 0 else {"kind": "boards"}
        pieces[f"box {n}"] = {
            "box": [[x, y, 4], [x + 0.55, y + 0.85, 7]],
            "repeat": {"count": 2 + n % 2, "step": [0.1, -3, 3.5]},
            "surface": surface,
        }
    lamps = {f"lamp {n}": {"kind": "lamp", "position": [n - 8, 3, 0]} for n in range(MAX_LIGHTS)}
    cast = {
        f"dog {n}": {
            "subject": "dog",
            "position": [n / 4 - 2, n / 9],
            "height": 1,
            "silhouette": 0.2,
        }
        for n in range(MAX_ACTORS)
    }
    cast["dog 15"] |= {"position": [0, 3], "height": 8}  # fills the picture
    return {
        "size": LARGEST,
        "fps": 1,
        "duration": 3,  # two segments, as a worker keeps some memory from one to the next
        "camera": CAMERA,
        "backdrop": "archive/phone.jpg",
        "set": pieces,
        "lights": lamps,
        "cast": cast,
        "beats": [{"name": "slide", "piece": "box 1", "at": 0, "until": 1, "shift": [0, 1, 0]}],
        "look": {"grain": 0.3, "vignette": 0.4, "bloom": 0.5},
        "titles": [{"text": "At the limit", "at": 0, "until": 3, "fade": 0, "size": 0.3}],
        "card": {"at": 0.5, "fade": 2, "title": "Fin"},
    }


def dissolve():
    shots = [{"name": "closer", "at": 0.5, "dissolve": 2, "camera": CAMERA | {"fov": 45}}]
    return everything() | {"shots": shots}


def longest():
    """The actor is on stage at each end, which keeps the 900 segments quick."""
    beats = [
        {"name": f"level {n}", "light": "day", "at": n * 0.9, "level": 1 + n % 2}
        for n in range(MAX_BEATS - 2)
    ]
    beats.append({"name": "off", "actor": "dog", "at": 4, "visible": False})
    beats.append({"name": "on", "actor": "dog", "at": LONGEST - 4, "visible": True})
    return {
        "size": "64x36",
        "duration": LONGEST,
        "cast": {"dog": {}},
        "lights": {"day": {"kind": "ambient"}},
        "beats": beats,
        "sound": [{"kind": "room"}, {"kind": "file", "file": "archive/long.wav"}],
    }


SCORES = {
    "200 tiled walls, each with its own picture": tiled_walls,
    "4096x4096, 500 pieces, 16 lights, 16 actors, a backdrop, a title and the card": everything,
    "the same through a dissolve": dissolve,
    "1800 s, 2,000 beats and a recording as long": longest,
}
