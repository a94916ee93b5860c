import numpy as np
import pytest
import uharfbuzz as hb
from foundrig.lettering.breaks import clusters, words
from foundrig.lettering.direction import base_level, levels_of, visual_order
from foundrig.lettering.fonts import FOLDER, built_in
from foundrig.lettering.lines import draw_run, spelled_out, wrap, write_label
from foundrig.lettering.shaping import Typeface
from PIL import Image, ImageDraw, ImageFilter, ImageFont, features

FACE = Typeface()


def numbers(text, face=FACE):
    return [glyph.number for line in wrap(face, text, 999) for glyph in line.glyphs]


@pytest.fixture(scope="module")
def ascii_font(tmp_path_factory):
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(range(32, 127))
    path = tmp_path_factory.mktemp("font") / "ascii.ttf"
    path.write_bytes(hb.subset(built_in("").face, wanted).blob.data)
    return path


@pytest.mark.parametrize("text", ["½", "í", "ễ", "Ж", "犬", "们", "한", "の", "ש", "ह", "🐕"])
def test_a_character_is_drawn_as_itself(text):
    (glyph,) = FACE.shape(text).glyphs
    assert glyph.number == glyph.font.get_nominal_glyph(ord(text)) != 0


def test_decomposed_accents_are_the_composed_ones():
    assert numbers("Luci\u0301a \u1112\u1161\u11ab") == numbers("Lucía 한") != numbers("Lucia 한")


@pytest.mark.parametrize("absent", ["😀", "🇫🇷", "👍🏽", "👨\u200d👩\u200d👧", "\x07", "\U0010fffd"])
def test_what_no_font_has_is_reported_and_left_blank(absent):
    assert FACE.missing(f"a{absent}b") == [absent]
    assert numbers(f"a{absent}b") == numbers("ab")
    assert spelled_out(f"a{absent}").startswith(f"a[U+{ord(absent[0]):04X}")


def test_invisible_characters_are_not_missing():
    assert not FACE.missing("\ufeffa\xa0b\u200b\u200e\xad\tc\n❤\ufe0f\u3000")


def test_a_word_that_the_users_font_lacks_is_in_the_built_in_one(ascii_font):
    face = Typeface(ascii_font)
    fonts = [glyph.font is built_in("") for glyph in face.shape("by Lucía").glyphs]
    assert fonts == [False] * 3 + [True] * 5
    assert face.borrowed("by Lucía 😀") == ["í"] and face.missing("by Lucía 😀") == ["😀"]


def test_arabic_letters_join():
    assert not set(numbers("ببب")) & set(numbers("ب"))


@pytest.mark.parametrize(
    ("typed", "seen"),  # capitals stand for Hebrew letters
    [
        ("ABC DE", "ED CBA"),
        ("ab CD EF, 12 gh", "ab 12 ,FE DC gh"),
        ("AB 1.5% cd ef!", "!cd ef 1.5% BA"),
        ("AB cd (ef) GH", "HG cd (ef) BA"),
    ],
)
def test_right_to_left_text_is_put_in_order(typed, seen):
    text = typed.translate({code: code - 65 + 0x5D0 for code in range(65, 91)})
    order = visual_order(levels_of(text, base_level(text)))
    assert "".join(typed[index] for index in order) == seen


@pytest.mark.skipif(not features.check("raqm"), reason="Pillow has no FriBiDi to compare with")
@pytest.mark.parametrize(
    "text", ["مرحبا بالعالم (2024) لا abc!", "the dog כלב טוב, 3 times", "क्षत्रिय किताब", "สุนัขน้ำ"]
)
def test_shaped_text_agrees_with_raqm(text):
    ours, theirs = Image.new("L", (600, 80)), Image.new("L", (600, 80))
    draw_run(ours, FACE.shape(text), (10, 36), 40, 255)
    font = ImageFont.truetype(FOLDER / "KurintoSans-Rg.ttf", 400)
    large = theirs.resize((6000, 800))
    ImageDraw.Draw(large).text((100, 500), text, 255, font, "ls")
    ours, theirs = (
        np.asarray(each.filter(ImageFilter.BoxBlur(1)), float) for each in (ours, large.reduce(10))
    )
    assert np.abs(ours - theirs).sum() < 0.15 * theirs.sum()


def test_lines_break_where_a_reader_expects():
    assert words("a well-kept 犬、猫") == ["a", " ", "well-", "kept", " ", "犬、", "猫"]
    assert clusters("e\u0301क्ष🇫🇷🇩🇪") == ["e\u0301", "क्ष", "🇫🇷", "🇩🇪"]


def test_a_long_word_is_divided_and_loses_nothing():
    lines = wrap(FACE, "a " + "Dampschk" * 9, 7)
    assert len(lines) > 5 and max(line.width for line in lines) <= 7
    drawn = [glyph.number for line in lines for glyph in line.glyphs]
    assert drawn == numbers("a" + "Dampschk" * 9)


def test_a_label_keeps_to_its_room():
    image = Image.new("L", (300, 30))
    write_label(image, (10, 15), "a_handle_with_a_very_long_name", 20, 255, room=100)
    assert 100 < image.getbbox()[2] <= 111
