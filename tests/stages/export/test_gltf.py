import json

import numpy as np
import pytest
from foundrig.export.gltf.scene import write_glb

from rigc.raster import Textures, draw, to_rgba
from rigc.runtime import Skeleton
from tests.oracle.engines import example, node, on_grey, picture, run_module

METRES = 0.6
HELD = ["walk", "gallop", "lie_down", "views", "tumble"]
PICTURES = [("walk", 3), ("gallop", 2), ("tumble", 5)]
TO_PIXELS = np.array([[1.0, 0, 240], [0, -1, 240]])

# Runs after the manual's example, with its names.
PROBE = """
renderer.setAnimationLoop(null);
const speed = walk.userData.speed, meshes = [];
gltf.scene.position.x = 0;
gltf.scene.traverse((each) => each.isSkinnedMesh && meshes.push(each));
function pose(name, time) {
  mixer.stopAllAction();
  mixer.clipAction(THREE.AnimationClip.findByName(gltf.animations, name)).play();
  mixer.setTime(time);
  scene.updateMatrixWorld(true);
}
function vertices(mesh) {
  const count = mesh.geometry.attributes.position.count, point = new THREE.Vector3();
  return Array.from({ length: count }, (_, i) =>
    mesh.getVertexPosition(i, point).applyMatrix4(mesh.matrixWorld).toArray().slice(0, 2));
}
const poses = JOB.poses.map(([name, time]) => (pose(name, time), meshes.map(vertices)));
const half = 240 * JOB.unit;
const flat = new THREE.OrthographicCamera(-half, half, half, -half, -1, 1);
renderer.setSize(480, 480);
renderer.setClearColor(0x808080);
const pictures = JOB.pictures.map(([name, time]) => {
  pose(name, time);
  renderer.render(scene, flat);
  return renderer.domElement.toDataURL();
});
const durations = Object.fromEntries(gltf.animations.map((clip) => [clip.name, clip.duration]));
done({ poses, pictures, speed, durations, views: meshes.map((mesh) => mesh.name) });
"""


@pytest.fixture(scope="module")
def written(emitted, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "gltf/dog.glb"
    path.parent.mkdir()
    return path, write_glb(path, emitted, METRES)


@pytest.fixture(scope="module")
def unit(emitted):
    return METRES / emitted.index["views"]["f000"]["height"]


@pytest.fixture(scope="module")
def moments(emitted, played):
    """Frames of 4.3 with its physics, and times between them with the physics baked."""
    baked, rng = Skeleton(emitted.baked[0]), np.random.default_rng(0)
    between = [(n, t) for n in HELD for t in rng.uniform(0, baked.durations[n], 8).tolist()]
    frames = [(name, *frame) for name in HELD for frame in played[name][1]]
    return frames + [(name, time, baked.pose(name, time).draws()) for name, time in between]


@pytest.fixture(scope="module")
def three(written, moments, played, unit, browser, spine_packages):
    pictures = [(name, played[name][1][frame][0]) for name, frame in PICTURES]
    job = {"poses": [moment[:2] for moment in moments], "pictures": pictures, "unit": unit}
    script = f"{example('three.js')}\nconst JOB = {json.dumps(job)};{PROBE}"
    return run_module(browser, written[0].parents[1], script)


def test_the_validator_has_no_error_or_warning(written, spine_packages):
    issues = node("validate_gltf.js", written[0])
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"][:5]


def test_three_poses_as_spine_does(three, moments, unit):
    for (name, time, draws), meshes in zip(moments, three["poses"], strict=True):
        wanted = np.concatenate([each.vertices for each in draws])
        for view, points in zip(three["views"], np.array(meshes) / unit, strict=True):
            if draws[0].attachment.startswith(view):
                assert np.hypot(*(points - wanted).T).max() < 0.5, (name, time)
            else:
                assert np.ptp(points, axis=0).max() < 0.01, (name, time)


def test_three_draws_the_same_picture(three, emitted, played):
    for (name, frame), shown in zip(PICTURES, three["pictures"], strict=True):
        canvas = np.zeros((480, 480, 4), np.float32)
        draw(
            canvas,
            played[name][1][frame][1],
            Textures(emitted.folder / "skeleton.atlas"),
            TO_PIXELS,
        )
        errors = np.abs(on_grey(picture(shown)) - on_grey(to_rgba(canvas)))[canvas[..., 3] > 0]
        assert errors.mean() < 2 and np.percentile(errors, 99) < 20, name


def test_clips_keep_their_time_and_speed(three, emitted, unit):
    clips = emitted.index["clips"]
    assert three["durations"] == pytest.approx(
        {n: c["duration"] for n, c in clips.items()}, abs=1e-3
    )
    assert three["speed"] == pytest.approx(clips["walk"]["speed"] * unit, abs=1e-4)


def test_what_gltf_cannot_hold_is_named(written):
    assert [line.removeprefix("cannot hold ").partition(".")[0] for line in written[1]] == [
        "the shear of: wobble",
        "the floor clip of: lie_down",
        "the tints of: wobble",
        "the deform keys of: wobble",
        "the hiding or reordering of single layers in: wobble",
    ]
