"""The runtime against spine-core, and what posing and drawing a frame cost."""

import copy
import tempfile
import time
from pathlib import Path

import numpy as np

from rigc.files import read_json
from rigc.raster import Textures, draw_layer
from rigc.render.viewport import Viewport, bounds
from rigc.runtime import Skeleton, load_skeleton
from tests.oracle.random_rigs import write_random_rig
from tests.oracle.spine_core import largest_gap, largest_gaps

RIGS = 200
COPIES = 10


def milliseconds(work, repeats=100):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times)) * 1000


def with_idle_copies(document):
    """Add copies of every bone and constraint, which no slot shows: a rig's other views."""
    result = copy.deepcopy(document)
    for number in range(COPIES):
        for group in ("bones", "constraints"):
            for item in copy.deepcopy(document[group]):
                for key in item.keys() & {"name", "parent", "target", "source"}:
                    item[key] += f"/{number}"
                item["bones"] = [f"{name}/{number}" for name in item.get("bones", [])]
                result[group].append(item)
    return result


def run(data):
    path = data / "spineboy/export/spineboy-pro.json"
    yield f"spineboy, 11 animations: {largest_gap(path):.5f} from spine-core (target 0.05)"
    for physics, target in ((False, 0.01), (True, 0.5)):
        with tempfile.TemporaryDirectory() as name:
            rigs = [write_random_rig(Path(name, str(i)), 1000 + i, physics) for i in range(RIGS)]
            gaps = np.sort(largest_gaps(rigs, physics=physics, skin="other"))
        within = int(np.sum(gaps < target))
        yield (
            f"random rigs{' with physics' * physics}: {within}/{RIGS} within {target}; "
            f"the largest gaps are {', '.join(f'{gap:.5f}' for gap in gaps[-3:])}"
        )
    plain = load_skeleton(path)
    for skeleton in (plain, Skeleton(with_idle_copies(read_json(path)), plain.atlas)):
        cost = milliseconds(lambda skeleton=skeleton: skeleton.pose("run", 0.2).draws())
        yield f"posing spineboy with {len(skeleton.bones)} bones: {cost:.2f} ms"
    draws, textures = plain.pose("run", 0.2).draws(), Textures(path.with_suffix(".atlas"))
    view = Viewport.around(bounds([draws]), 720)
    cost = milliseconds(lambda: draw_layer(draws, textures, view.to_pixels, (1280, 720)))
    yield f"drawing him {view.pixel_width}x{view.pixel_height} px: {cost:.1f} ms"
