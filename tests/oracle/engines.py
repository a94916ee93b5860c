"""Older Spine runtimes, the glTF validator and the web's engines, as oracles."""

import base64
import io
import json
import math
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
from PIL import Image

HERE = Path(__file__).parent
RATE = 60.00002  # one step of physics a frame, whatever the rounding
MODULES = {
    "phaser": "/node_modules/phaser/dist/phaser.esm.min.js",
    "pixi.js": "/node_modules/pixi.js/dist/pixi.min.mjs",
    "three": "/node_modules/three/build/three.module.js",
    "three/addons/": "/node_modules/three/examples/jsm/",
}


def node(script, *arguments, job=None):
    command = ["node", str(HERE / script), *map(str, arguments)]
    done = subprocess.run(command, input=json.dumps(job), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def as_played(skeleton, name, loop, every=5, rate=RATE):
    """Play a clip with physics, a loop after two seconds of it.

    Return a job for play_older.js, and the time in the clip and the draws of each kept frame.
    """
    duration = skeleton.durations[name]
    start, first = math.ceil(3 / duration) * duration * loop, round(2 * rate) * loop
    times = (start + np.arange(-first, duration * rate - 0.5) / rate).tolist()
    kept = range(first + 1, len(times), every)
    poses = list(skeleton.play(name, times, loop=loop))
    job = {"times": times, "loop": loop, "kept": list(kept)}
    return job, [(poses[i].time, poses[i].draws()) for i in kept]


def play_older(version, skeleton, atlas, played, skin=None):
    job = {"version": version, "skeleton": str(skeleton), "atlas": str(atlas), "skin": skin}
    return node("play_older.js", job=job | {"clips": {n: each[0] for n, each in played.items()}})


def vertex_gaps(theirs, played):
    """Return how far any vertex is from Spine 4.3's, by clip. Order and colours must agree."""
    gaps = dict.fromkeys(played, 0.0)
    for name, (_, frames) in played.items():
        for (_, draws), meshes in zip(frames, theirs["clips"][name]["frames"], strict=True):
            for draw, mesh in zip(draws, meshes, strict=True):
                assert mesh["name"] == draw.attachment
                assert np.allclose(mesh["colour"], draw.colour, atol=0.006)
                offsets = np.reshape(mesh["vertices"], (-1, 2)) - draw.vertices
                gaps[name] = float(np.maximum(gaps[name], np.hypot(*offsets.T).max()))
    return gaps


def example(heading):
    """Return the JavaScript under a heading of the manual's page on engines."""
    page = (HERE.parent.parent / "docs/engines.md").read_text("utf-8")
    return re.search(r"```js\n(.*?)```", page.partition(f"\n## {heading}\n")[2], re.DOTALL)[1]


def run_module(browser, folder, script):
    """Run an ES module on a page that is served from `folder`. Return what it gives `done`."""
    page, complaints = browser.new_page(), []
    page.on("pageerror", lambda error: complaints.append(str(error)))
    head = f'<script type="importmap">{json.dumps({"imports": MODULES})}</script>'
    body = f"""<body><script>onerror = onunhandledrejection = () => done(null);
        const done = (value) => {{ window.outcome = {{ value }}; }};</script>
        <script type="module">{script}</script>"""

    def serve(route):
        path = unquote(urlsplit(route.request.url).path)[1:]
        if not path:
            return route.fulfill(content_type="text/html; charset=utf-8", body=head + body)
        return route.fulfill(path=(HERE if path.startswith("node_modules") else folder) / path)

    page.route("http://localhost/**", serve)
    try:
        page.goto("http://localhost/", timeout=120_000)
        page.wait_for_function("window.outcome", polling=100, timeout=120_000)
        outcome = json.loads(page.evaluate("JSON.stringify(window.outcome.value)"))
    finally:
        page.close()
    assert not complaints
    return outcome


def picture(data_url):
    return np.array(
        Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2]))).convert("RGBA")
    )


def on_grey(rgba):
    alpha = rgba[..., 3:] / 255
    return rgba[..., :3] * alpha + 128 * (1 - alpha)
