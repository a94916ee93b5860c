"""Art as people really draw and save it."""

import io

import cv2
import numpy as np
import pytest
from foundrig.decode.stills import read_still
from foundrig.layers.make import make_layers
from foundrig.mask.action import write_clean_mask
from foundrig.mask.choose import MaskChoice, choose_mask, cut
from foundrig.mask.clean import clean_mask
from foundrig.mask.pixel_art import is_pixel_art
from foundrig.mask.settings import CleanSettings, FrameMaskSettings
from foundrig.mask.stored import read_cleaning
from foundrig.mesh.sheets import build_sheets
from foundrig.plumbing.step import Job
from foundrig.spine.atlas import write_atlas
from PIL import Image

from rigc.raster import Textures, draw, to_rgba
from rigc.runtime import Draw
from tests.media import FUR, GRASS, animal, cutout, grey, iou, save
from tests.rigs import rigged

SHAPE = (300, 400)
ALPHA, COLOUR, DRAWING = (MaskChoice(m, "") for m in ({}, {"colour": {}}, {"drawing": {}}))


def stroke(start, end, width):
    return cv2.line(np.zeros(SHAPE, np.uint8), start, end, 1, width) > 0


def oval(centre, radii):
    return cv2.ellipse(np.zeros(SHAPE, np.uint8), centre, radii, 0, 0, 360, 1, -1) > 0


TRUNK = oval((190, 120), (110, 45)) | oval((310, 70), (40, 32))
FAR_LEG = stroke((160, 150), (165, 265), 18)
BEAST = TRUNK | stroke((115, 140), (105, 268), 20) | stroke((265, 140), (280, 268), 20)
CROSSED = BEAST | stroke((215, 150), (275, 268), 20)  # two feet meet, and close a gap
GAP = (190, 254)


def on(ground, mask, colour=FUR):
    return np.where(mask[..., None], colour, ground).astype(np.uint8)


def jpeg(picture):
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=90)
    return np.array(Image.open(file))


def outline(mask):
    return mask & (cv2.erode(grey(mask), np.ones((5, 5), np.uint8)) == 0)


def tinted(mask, alpha=255, colour=FUR):
    return np.dstack([np.full((*mask.shape, 3), colour, np.uint8), grey(mask, alpha)])


def over(under, top):
    return np.array(Image.alpha_composite(Image.fromarray(under), Image.fromarray(top)))


def composite(layers, shape):
    """Straight RGBA."""
    canvas = Image.new("RGBA", shape[::-1])
    for layer in layers:
        placed = Image.new("RGBA", canvas.size)
        placed.paste(Image.fromarray(layer.image), layer.corner)
        canvas.alpha_composite(placed)
    return np.array(canvas)


def solid(picture, choice=None):
    return cut(picture, choice or choose_mask(picture)) >= 128


@pytest.mark.parametrize("choice", [None, COLOUR, DRAWING])
@pytest.mark.parametrize("broken", [False, True])
def test_an_outline_encloses_the_subject_and_not_the_gap_between_its_legs(choice, broken):
    ink = outline(CROSSED)
    ink[60:90, 180:184] &= not broken
    mask = solid(jpeg(on((246, 244, 238), ink, (30, 30, 40))), choice)
    assert iou(mask, CROSSED) > 0.92
    assert not mask[GAP]


def test_a_drawing_is_found_in_uneven_light_and_on_a_table():
    page = on((235, 230, 220), outline(BEAST), (120, 120, 130)) * np.linspace(1, 0.7, 400)[:, None]
    assert iou(solid(jpeg(page.astype(np.uint8))), BEAST) > 0.92
    desk = cv2.copyMakeBorder(page, *[40] * 4, cv2.BORDER_CONSTANT, value=(70, 45, 30))
    assert iou(solid(jpeg(desk.astype(np.uint8))), np.pad(BEAST, 40)) > 0.92


def test_line_art_on_transparency_is_filled_with_white():
    picture = tinted(outline(BEAST), colour=(0, 0, 0))
    mask = cut(picture, ALPHA)
    assert iou(mask >= 128, BEAST) > 0.999
    assert composite(make_layers(picture, mask, None), SHAPE)[120, 190].tolist() == [255] * 4


@pytest.mark.parametrize("name", ["candy", "six-arms", "strongman"])
@pytest.mark.parametrize("choice", [None, COLOUR])
def test_real_drawings_match_their_masks(data, name, choice):
    folder = data / "drawings"
    truth = read_still(folder / f"{name}_mask.png")[..., 0] >= 128
    assert iou(solid(read_still(folder / f"{name}.png"), choice), truth) > 0.85


@pytest.mark.parametrize("squares", [False, True])
def test_a_white_patch_and_eye_stay_on_a_white_backdrop(squares):
    ground = 255 - 51 * squares * ((np.indices(SHAPE) // 8).sum(axis=0) % 2)[..., None]
    picture = on(ground, CROSSED)
    picture[oval((170, 120), (45, 25)) | oval((315, 65), (12, 12))] = 255
    picture[oval((317, 65), (4, 4))] = 0
    picture = jpeg(picture)
    assert choose_mask(picture).mask == {"colour": {}}
    mask = solid(picture)
    assert iou(mask, CROSSED) > 0.98
    assert mask[65, 308] and not mask[GAP]
    assert not solid(picture, MaskChoice({"colour": {"enclosed": "backdrop"}}, ""))[120, 170]


def test_a_scene_needs_sam():
    scene = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 200, (*SHAPE, 3)), (0, 0), 3)
    assert choose_mask(on((128 + scene).clip(0, 255), BEAST)) is None


@pytest.mark.parametrize("alpha", [60, 100, 153, 210])
def test_a_ground_shadow_is_not_flesh(alpha):
    shadow = tinted(oval((190, 275), (140, 14)), alpha, (0, 0, 0))
    shadow[..., 3] = cv2.GaussianBlur(shadow[..., 3], (0, 0), 3)
    assert np.array_equal(cut(over(shadow, tinted(BEAST)), ALPHA), cut(tinted(BEAST), ALPHA))


@pytest.mark.parametrize("colour", [FUR, (20, 20, 20)])
def test_a_faint_limb_is_a_limb_and_stays_faint(colour):
    picture = over(tinted(FAR_LEG, 90, colour), tinted(BEAST, 255, colour))
    mask = cut(picture, ALPHA)
    assert iou(mask >= 128, BEAST | FAR_LEG) > 0.999
    layers = make_layers(picture, mask, None)
    assert composite(layers, SHAPE)[230, 163].tolist() == [*colour, 90]
    vertices = build_sheets(layers, None, vertices=150).vertices
    assert np.linalg.norm(vertices - (165, 265), axis=1).min() < 15


def test_a_soft_edge_keeps_its_own_colour_and_a_glow_is_no_limb():
    glow = tinted(BEAST, colour=(40, 200, 255))
    glow[..., 3] = cv2.GaussianBlur(glow[..., 3], (0, 0), 8) * 0.8
    picture = over(glow, tinted(BEAST))
    mask = cut(picture, ALPHA)
    assert iou(mask >= 128, BEAST) > 0.99
    drawn = composite(make_layers(picture, mask, None), SHAPE)
    assert np.abs(drawn[72, 190].astype(int) - picture[72, 190]).max() <= 1


def test_a_piece_as_large_as_the_body_is_another_subject():
    cell = animal()[:, 28:130]
    strip = grey(np.pad(np.hstack([cell] * 3), 9))
    for occluded in (False, True):
        mask, notes = clean_mask(strip, CleanSettings(), occluded=occluded)
        assert (mask >= 128).sum() == cell.sum()
        assert ["several subjects" in note.text for note in notes if not note.routine] == [True]
    assert clean_mask(strip, CleanSettings(rival=1))[0][strip > 0].all()


def test_a_body_behind_a_post_is_one_subject():
    halves = animal()
    halves[:, 76:82] = False
    assert clean_mask(grey(halves), CleanSettings())[0][halves].all()


def test_routine_cleaning_is_stored_and_not_warned_of(tmp_path):
    dirty = animal()
    dirty[100, 70], dirty[50, 60] = True, False
    source = save(tmp_path / "trimmed.png", cutout(dirty[20:108, 30:128]))
    settings = FrameMaskSettings(
        subject="dog", width=98, height=88, still=True, kind="alpha", origin="", clean={}
    )
    job = Job(settings, {"picture": source}, {"mask": tmp_path / "mask.png"}, tmp_path)
    write_clean_mask(job)
    assert job.warnings == []
    notes = read_cleaning(tmp_path / "mask.png")
    assert [note.split()[0] for note in notes] == ["dropped", "filled", "the"]


def test_pixel_art_is_known_at_any_enlargement_and_from_a_photograph():
    sprite = over(tinted(FAR_LEG, colour=GRASS), tinted(BEAST))
    assert not is_pixel_art(sprite, sprite[..., 3] > 0)
    small = sprite[::8, ::8].copy()
    for picture in (small, small.repeat(6, 0).repeat(6, 1)):
        assert is_pixel_art(picture, picture[..., 3] > 0)
    small[..., :3] += np.random.default_rng(0).integers(0, 9, (*small.shape[:2], 3), np.uint8)
    assert not is_pixel_art(small, small[..., 3] > 0)


def test_crisp_layers_are_the_art_in_its_own_colours():
    dog = rigged("dog")
    picture, mask = dog.picture & 0xC0, grey(dog.mask >= 128)
    picture[..., 3] = mask
    layers = make_layers(picture, mask, dog.anatomy, pixel_art=True)
    assert len(layers) > 3
    drawn = composite(layers, mask.shape)
    assert np.array_equal(drawn[..., 3], mask)
    assert np.array_equal(drawn[mask > 0], picture[mask > 0])
    painted = np.vstack([layer.image[layer.image[..., 3] > 0] for layer in layers])
    assert set(map(bytes, painted)) == set(map(bytes, picture[mask > 0]))


@pytest.mark.parametrize("crisp", [True, False])
def test_a_crisp_atlas_is_drawn_without_blending(tmp_path, crisp):
    sprite = over(tinted(FAR_LEG, colour=GRASS), tinted(BEAST))[::10, ::10]
    write_atlas(tmp_path / "a.atlas", {"dog": sprite}, premultiplied=False, crisp=crisp)
    uvs = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
    quad = Draw("", "", uvs @ [[150, 30], [-20, 120]] + 25, uvs, [[0, 1, 2], [0, 2, 3]], "a.png")
    canvas = np.zeros((200, 200, 4), np.float32)
    draw(canvas, [quad], Textures(tmp_path / "a.atlas"))
    colours = set(map(tuple, to_rgba(canvas).reshape(-1, 4).tolist()))
    assert (colours == {(0, 0, 0, 0), (*FUR, 255), (*GRASS, 255)}) == crisp
