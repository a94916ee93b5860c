import cv2
import numpy as np
import pytest
from foundrig.mask.clean import clean_mask
from foundrig.mask.coverage import picture_coverage
from foundrig.mask.settings import CleanSettings, ColourSettings
from foundrig.plumbing.errors import Refusal
from hypothesis import given
from hypothesis import strategies as st

from tests.media import FUR, GRASS, SHAPE, animal, grey, iou, paint


def clean(mask, **settings):
    cleaned, notes = clean_mask(grey(mask), CleanSettings(**settings))
    return cleaned >= 128, "\n".join(note.text for note in notes)


def key_colour(picture, settings):
    return picture_coverage(cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA), "colour", settings)[0]


def test_a_clean_mask_is_unchanged():
    mask, notes = clean_mask(grey(animal()), CleanSettings())
    assert np.array_equal(mask, grey(animal()))
    assert not notes


def test_specks_and_pinholes_go_and_are_reported():
    dirty = animal()
    dirty[5:8, 5:8] = dirty[90, 60] = dirty[33, 50] = True
    dirty[50:53, 60:63] = dirty[80, 38] = False
    mask, notes = clean(dirty)
    assert np.array_equal(mask, animal())
    assert "dropped 3 specks (11 px, the largest at [6, 6])" in notes
    assert "filled 2 pinholes" in notes


def test_real_gaps_stay_open():
    legs = animal()
    legs[70:108, 45:55] = True  # one pixel from its neighbour
    legs[104:108, 34:102] = True  # the paws touch, closing both gaps
    assert np.array_equal(clean(legs)[0], legs)


def test_a_leg_cut_off_by_a_post_is_joined_to_its_own_stump():
    whole = animal()
    whole[70:108, 47:57] = True
    cut = whole.copy()
    cut[76:84, 30:45] = False
    mask, notes = clean(cut)
    assert "joined 1 near piece" in notes
    assert mask[whole].all()
    assert not mask[86:108, 44:47].any()


def test_a_rail_across_both_legs_does_not_web_them():
    whole = animal()
    whole[70:108, 48:58] = True
    cut = whole.copy()
    cut[88:96] = False
    mask, _ = clean(cut)
    assert mask[whole].all()
    assert not mask[97:108, 44:48].any()


def test_a_far_piece_is_dropped_unless_the_reach_is_raised():
    both = animal()
    both[90:110, 130:150] = True
    mask, notes = clean(both)
    assert np.array_equal(mask, animal())
    assert "dropped 1 far piece (400 px, at [140, 100])" in notes
    assert clean(both, reach=0.6)[0][both].all()


def test_a_tail_one_pixel_wide_survives():
    tailed = animal()
    tailed[np.arange(16, 36), np.arange(10, 30)] = True
    mask, _ = clean(tailed)
    assert mask[tailed].all()
    assert cv2.connectedComponents(grey(mask), connectivity=4)[0] == 2


def test_soft_edges_are_kept_and_distant_haze_is_not():
    soft = cv2.GaussianBlur(grey(animal()), (5, 5), 1)
    hazy = soft.copy()
    hazy[:8] = 20
    assert np.array_equal(clean_mask(hazy, CleanSettings())[0], soft)


def test_only_a_cropped_subject_is_warned_of():
    assert "border (left)" in clean(animal()[:, 50:])[1]
    diamond = np.abs(np.indices((61, 61)) - 30).sum(axis=0) <= 30
    assert not clean(diamond)[1]


@pytest.mark.parametrize(
    ("mask", "reason"),
    [
        (np.zeros(SHAPE, bool), "is empty"),
        (np.ones(SHAPE, bool), "is full"),
        (~animal(), "full up to the frame's border"),
        (np.pad(np.ones((3, 3), bool), 20), "empty but for specks"),
    ],
)
def test_a_mask_without_a_subject_is_refused(mask, reason):
    with pytest.raises(Refusal, match=reason):
        clean(mask)


@given(st.integers(0, 2**32 - 1), st.floats(0.5, 6), st.floats(0.5, 0.95))
def test_any_blobs_become_one_piece(seed, blur, share):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).random(SHAPE), (0, 0), blur)
    blobs = noise > np.quantile(noise, share)
    try:
        mask, _ = clean(blobs)
    except Refusal:
        return
    assert cv2.connectedComponents(grey(mask), connectivity=4)[0] == 2
    areas = cv2.connectedComponentsWithStats(grey(blobs))[2][1:, cv2.CC_STAT_AREA]
    assert (mask & blobs).sum() >= areas.max()


@pytest.mark.parametrize(
    "settings",
    [{}, {"backdrop": "auto"}, {"backdrop": "#289646"}, {"backdrop": [GRASS]}, {"subject": FUR}],
)
def test_a_colour_key_finds_the_edge_without_a_fringe(settings):
    blurred = cv2.GaussianBlur(paint(animal()), (3, 3), 0.7)
    grain = np.random.default_rng(0).integers(-5, 6, blurred.shape)
    coverage = key_colour((blurred + grain).astype(np.uint8), ColourSettings(**settings))
    assert iou(coverage >= 128, animal()) > 0.99


def test_an_automatic_key_takes_sky_and_ground_but_not_a_cropped_subject():
    picture = paint(animal())
    picture[:60][~animal()[:60]] = (140, 190, 240)
    assert iou(key_colour(picture[:, 40:], ColourSettings()) >= 128, animal()[:, 40:]) > 0.99
