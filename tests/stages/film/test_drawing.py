import numpy as np
import pytest
from foundrig.film.camera import UP, Pinhole
from foundrig.film.cue import Mark
from foundrig.film.render import cutout, setting
from foundrig.film.render.actors import DrawnActor
from foundrig.film.render.blend import to_yuv
from foundrig.film.render.cutout import Cutout
from foundrig.film.render.setting import DrawnSet
from foundrig.film.scenery.action import write_scenery
from foundrig.film.scenery.lit import LitSet
from foundrig.film.scenery.settings import ScenerySettings
from foundrig.film.scenery.shapes import motion_of
from foundrig.film.scenery.stage import Stage
from foundrig.film.scenery.surfaces import PAINTERS, paint
from foundrig.film.scenery.textures import plan_textures
from foundrig.film.score.scene import SetPiece, Surface
from foundrig.plumbing.step import Job
from PIL import Image

from rigc.raster import Layer, Texture
from rigc.runtime import Draw

SIZE = (200, 120)
# 4 m from z = 0, where a metre is 25 px and the point (0, 1, 0) is the picture's middle.
CAMERA = Pinhole.aimed([0, 1, -4, 0, 1, 0, 90], SIZE)
DAY = {"day": {"kind": "ambient"}}
FLOOR = {"plane": [[-3, 0, -3], [3, 0, 3]], "surface": {"colour": "#fff", "wear": 0}}


def flat(colour, **shape):
    return {**shape, "glow": 1, "surface": {"colour": colour, "wear": 0}}


def pixel_of(point):
    x, y = CAMERA.affine(np.array(point, float), UP, UP)[:, 2]
    return int(y), int(x)


@pytest.fixture
def stage(tmp_path):
    def draw(pieces, lights=DAY, states=None, levels=None):
        states = states or {}
        settings = ScenerySettings(pieces=pieces, lights=lights, moving=tuple(states), detail=60)
        write_scenery(Job(settings, {}, {"scenery": tmp_path / "scenery"}, tmp_path))
        scenery, setting = LitSet(settings, tmp_path / "scenery"), DrawnSet(SIZE)
        scenery.arrange(states, dict.fromkeys(lights, 1) | (levels or {}))
        setting.draw(np.zeros_like(setting.pixels), scenery, CAMERA, bloom=0)
        return setting, scenery

    return draw


def stand(setting, scenery, z, **look):
    """Lay a white card 1 m square with its foot at (0, 0, z); return the picture and its share."""
    mark = {"silhouette": 0, "shadow": 0} | look
    mark = Mark(view="", spot=[0, 0, z], axis=[1, 0, 0], place=[], bones={}, height=1, **mark)
    (top, left), (bottom, right) = pixel_of([-0.5, 1, z]), pixel_of([0.5, 0, z])
    layer = Layer(left, top, np.ones((bottom - top, right - left, 4), np.float32))
    figure, pixels = DrawnActor(mark, Cutout(layer), CAMERA), setting.pixels.copy()
    figure.lay_shadow(pixels, setting)
    return pixels, figure.lay(pixels, setting, scenery) / figure.area


def test_the_light_on_an_actor_at_rest_follows_a_light_that_dims(stage):
    _, scenery = stage({"floor": FLOOR})
    points, facing = np.array([[0.0, 1, 0]]), np.array([0.0, 0, -1])
    before = scenery.light_among(points, facing)
    scenery.arrange({}, dict.fromkeys(DAY, 0.2))
    assert (scenery.light_among(points, facing) < 0.6 * before)[:, :3].all()


def test_a_plane_is_where_the_pinhole_puts_it(stage):
    setting, _ = stage({"wall": flat("#f00", plane=[[-2, 0, 0], [2, 2, 0]])})
    rows, columns = np.nonzero(setting.pixels[..., 0] == 255)
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (50, 149, 35, 84)


def test_a_picture_on_a_floor_is_in_perspective_even_behind_the_camera(stage, tmp_path):
    squares = (np.indices((12, 12)).sum(axis=0) % 2 * 255).astype(np.uint8)
    Image.fromarray(squares.repeat(40, 0).repeat(40, 1)).save(tmp_path / "squares.png")
    surface = {"image": tmp_path / "squares.png"}
    setting, _ = stage(
        {"floor": {"plane": [[-6, 0, -6], [6, 0, 6]], "glow": 1, "surface": surface}}
    )
    for x, z in np.ndindex(4, 2):
        seen = setting.pixels[pixel_of([x - 1.5, 0, z - 1.5])][0]
        assert abs(int(seen) - squares[7 - z, x + 4]) < 60


def test_planes_that_cross_hide_each_other_by_depth(stage):
    red = flat("#f00", plane=[[-2, 0, -1], [2, 2, 1]])
    green = flat("#0f0", plane=[[-2, 0, 1], [2, 2, -1]])
    setting, _ = stage({"red": red, "green": green})
    assert setting.pixels[60, [85, 115], :2].tolist() == [[255, 0], [0, 255]]


def test_a_face_seen_almost_edge_on_ends_at_its_corners(stage):
    setting, _ = stage({"shelf": flat("#fff", plane=[[-1, 1.01, 0], [1, 1.01, 0.05]])})
    columns = np.nonzero(setting.pixels[..., 0])[1]
    assert 74 <= columns.min() < columns.max() <= 125


def test_a_sloping_edge_is_smooth(stage):
    setting, _ = stage({"wall": flat("#fff", plane=[[-2, 2, 0], [2, 2.2, 0], [-2, 0, 0]])})
    covered = setting.pixels[:60, 60:140, 0].sum(axis=0) / 255
    assert np.diff(covered) == pytest.approx(0.05, abs=0.1)  # a stair would be a step of 1


@pytest.mark.parametrize(
    ("axis", "before", "after"),
    [("y", [2, 0, 0], [1, 0, 1]), ("x", [1, 1, 0], [1, 0, 1]), ("z", [2, 0, 0], [1, 1, 0])],
)
def test_a_swing_turns_about_the_hinge(axis, before, after):
    piece = SetPiece(box=((1, 0, 0), (2, 1, 1)), hinge={"point": (1, 0, 0), "axis": axis})
    assert motion_of(piece, [90, 0, 0, 0])[:3] @ [*before, 1] == pytest.approx(after)


def test_light_comes_through_a_door_only_when_it_is_open(stage):
    pieces = {
        "floor": FLOOR,
        "wall": {"plane": [[-3, 0, 0], [3, 3, 0]], "holes": [[[-0.5, 0, 0], [0.5, 2, 0]]]},
        "door": {"box": [[-0.5, 0, 0], [0.5, 2, 0.05]], "hinge": {"point": [-0.5, 0, 0]}},
    }
    lights = {"room": {"kind": "opening", "plane": [[-0.3, 1, 1.2], [0.3, 2, 1.2]]}}

    def floor_light(swing):
        setting, _ = stage(pieces, lights, {"door": [swing, 0, 0, 0]}, {"room": 30})
        return [setting.pixels[pixel_of([x, 0, -1])][0] for x in (0, 2.2)]

    assert floor_light(0) == [0, 0]
    in_pool, beside = floor_light(150)
    assert in_pool > 100 and beside == 0


def test_a_pool_and_a_glow_follow_their_light(stage):
    lights = {"pool": {"kind": "pool", "position": [0, 0, -1], "radius": 0.6, "colour": "#00f"}}
    pieces = {
        "floor": FLOOR,
        "pane": {**flat("#fff", plane=[[1, 1, 0], [2, 2, 0]]), "glow": "pool"},
    }
    setting, _ = stage(pieces, lights, levels={"pool": 0.22})
    seen = [setting.pixels[pixel_of(at)][:3] for at in ([0, 0, -1], [1.5, 1.5, 0], [2, 0, -1])]
    assert np.array(seen) == pytest.approx(np.array([[0, 0, 128], [0, 0, 128], [0, 0, 0]]), abs=2)


@pytest.mark.parametrize(("z", "hides", "share"), [(-1, None, 1), (1, None, 0.5), (1, False, 1)])
def test_the_set_hides_only_what_is_behind_it(stage, z, hides, share):
    wall = flat("#f00", plane=[[0, 0, 0], [2, 2, 0]], hides=hides)
    assert stand(*stage({"floor": FLOOR, "wall": wall}), z)[1] == pytest.approx(share, abs=0.04)


def test_a_silhouette_is_dark_and_a_shadow_lies_at_the_feet(stage):
    setting, scenery = stage({"floor": FLOOR})
    plain, _ = stand(setting, scenery, 0)
    dark, _ = stand(setting, scenery, 0, silhouette=0.9, shadow=0.8)
    body, feet, aside = pixel_of([0, 0.5, 0]), pixel_of([0, 0, -0.1]), pixel_of([2, 0, -0.1])
    assert dark[body][0] == pytest.approx(plain[body][0] / 10, abs=2)
    assert dark[feet][0] < plain[feet][0] / 2
    assert dark[aside][0] == plain[aside][0] > 200


@pytest.mark.parametrize(
    ("rgb", "yuv"),
    [
        ((255, 255, 255), (235, 128, 128)),
        ((255, 0, 0), (63, 102, 240)),
        ((0, 0, 255), (32, 240, 118)),
    ],
)
def test_video_is_limited_range_bt709(rgb, yuv):
    pixels = np.tile(np.array([*rgb, 0], np.uint8), (4, 4, 1)).view(np.uint32)[..., 0]
    planes, grain = np.empty((6, 4), np.uint8), np.zeros((4, 4), np.int8)
    to_yuv(pixels, (np.zeros(4, np.float32),) * 2, 0.0, 1.0, grain, (0, 0), planes)
    assert planes[[0, 4, 5], 0].tolist() == list(yuv)


@pytest.mark.parametrize("kind", PAINTERS)
@pytest.mark.parametrize(("size", "shape"), [((2, 1), (50, 100)), ((0.004, 90), (700, 2))])
def test_every_surface_is_painted_the_same_each_time(kind, size, shape):
    first, again, other = (paint(Surface(kind=kind), size, shape, seed) for seed in (1, 1, 2))
    assert first.shape == (*shape, 4)
    assert np.array_equal(first, again)
    assert size[0] < 1 or not np.array_equal(first, other)


def test_a_tiled_image_repeats_and_is_stored_once(stage, tmp_path):
    halves = np.zeros((64, 128), np.uint8)
    halves[:32, :64] = halves[32:, 64:] = 255
    Image.fromarray(halves).save(tmp_path / "tile.png")
    walls = {
        f"wall {z}": {
            "plane": [[-40, 0, z], [40, 3, z]],
            "glow": 1,
            "surface": {"image": tmp_path / "tile.png", "tile": 2 + z},
        }
        for z in range(20)
    }
    plate, scenery = stage(walls)
    assert len(scenery.texels) < 1.5 * halves.size
    for across, down in np.ndindex(6, 5):
        seen = plate.pixels[pixel_of([across - 2.5, 2.75 - down / 2, 0])][0]
        assert seen == 255 * ((across + down) % 2)


def test_holes_have_exact_edges_and_no_seam_where_they_meet(stage):
    holes = [[[-1, 0, 0], [0.01, 1.5, 0]], [[0.01, 0, 0], [1.02, 1.5, 0]]]
    plate, _ = stage({"wall": flat("#fff", plane=[[-2, 0, 0], [2, 2, 0]], holes=holes)})
    assert plate.pixels[60, [74, 75, 100, 124, 125, 126], 0] == pytest.approx(
        [255, 0, 0, 0, 128, 255], abs=1
    )
    assert not plate.pixels[50:, 76:124, 0].any() and not plate.cover[50:, 76:124].any()


def test_the_largest_set_keeps_to_its_budgets():
    box = {"box": [[0, 0, 0], [9, 8, 7]], "repeat": {"count": 2, "step": [9, 0, 0]}}
    pieces = {f"box {n}": box for n in range(199)} | {
        "small": {"plane": [[0, 0, 0], [0.1, 0.1, 0]]}
    }
    lights = {f"lamp {n}": {"kind": "lamp", "position": [n, 1, 0]} for n in range(16)}
    settings = ScenerySettings(pieces=pieces, lights=lights, moving=(), detail=1024)
    large = Stage(settings)
    plans = plan_textures(large.faces, settings)
    assert sum(plan.texels for plan in plans) == pytest.approx(24e6)
    assert plans[-1].texels == pytest.approx(102.4**2)  # a small face loses nothing
    assert 3e5 < large.starts[-1] <= 6e6 / 16


def test_bands_and_strips_do_not_show(stage, monkeypatch):
    texels = np.random.default_rng(0).integers(256, size=(9, 9, 4), dtype=np.uint8)
    corners = np.array([[60.0, 20], [150, 5], [140, 110], [70, 100]])
    uvs, triangles = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]), np.array([[0, 1, 2], [0, 2, 3]])
    draws, textures = [Draw("", "", corners, uvs, triangles, "page")], {"page": Texture(texels)}
    mark = Mark("", [0, 0, 1], [1, 0, 0], [], {}, height=4, silhouette=0.5, shadow=0)
    pieces = {"floor": FLOOR, "post": flat("#f00", plane=[[0, 2, 0], [1, 2.2, 0], [0.2, 0, 0]])}

    def drawn():
        plate, scenery = stage(pieces)
        figure = DrawnActor(mark, cutout.Cutter(np.eye(2, 3), SIZE).cut(draws, textures), CAMERA)
        share = figure.lay(plate.pixels, plate, scenery) / figure.area
        return plate.pixels[..., :3].astype(int), share, type(figure.cutout)

    whole = drawn()
    monkeypatch.setattr(setting, "BAND", 7 * SIZE[0])
    monkeypatch.setattr(cutout, "HELD", 0)
    monkeypatch.setattr(cutout, "STRIP", 1000)
    parts = drawn()
    assert (whole[2], parts[2]) == (Cutout, cutout.LargeCutout)
    assert np.abs(whole[0] - parts[0]).max() <= 1
    assert 0.5 < whole[1] == pytest.approx(parts[1], abs=0.02)
