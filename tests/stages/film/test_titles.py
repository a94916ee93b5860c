import numpy as np
import pytest
from foundrig.film.render.card import CardLayout, credits_of
from foundrig.film.render.card_pages import TURNS, CardPages, page_path
from foundrig.film.render.lettering_action import font_warnings
from foundrig.film.render.settings import CardSettings
from foundrig.film.render.text import Lettering
from foundrig.film.score.scene import Title
from foundrig.lettering.shaping import Typeface
from PIL import Image

FIGURE = Image.new("RGBA", (90, 60), "red")


def titled(size, /, **title):
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    Lettering(Title(at=0, until=1, **title), None, size).lay(pixels, 1)
    return pixels[..., 0]


@pytest.mark.parametrize("size", [(320, 180), (180, 320)])
@pytest.mark.parametrize(
    "title",
    [
        {"text": "Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch", "size": 0.2},
        {"text": "W" * 150, "size": 0.5},
        {"text": "in a corner", "position": (0, 1)},
        {"text": "犬の散歩" * 30, "position": (0.9, 0.1)},
    ],
)
def test_a_title_stays_in_the_picture(size, title):
    ink = titled(size, **title)
    assert ink[1:-1, 1:-1].sum() == ink.sum() > 0


def test_a_title_is_centred_on_its_position():
    rows, columns = np.nonzero(titled((400, 200), text="HOH", position=(0.25, 0.5), size=0.2) > 99)
    assert (columns.min() + columns.max()) / 2 == pytest.approx(100, abs=2)
    assert (rows.min() + rows.max()) / 2 == pytest.approx(100, abs=2)


def test_a_missing_character_is_named():
    (warning,) = font_warnings(Typeface(), ["1½ hours with Lucía", "So good 😀"])
    assert "😀 (U+1F600)" in warning and '"So good 😀"' in warning and "`font`" in warning


@pytest.mark.parametrize("size", [(640, 360), (360, 640)])
@pytest.mark.parametrize(("actors", "notes", "one_page"), [(2, 2, True), (16, 10, False)])
def test_the_card_shows_everything_at_a_size_that_can_be_read(size, actors, notes, one_page):
    layout = CardLayout(Typeface(), size)
    pictures = {f"dog{number}": FIGURE for number in range(actors)}
    pages = layout.pages("The Porch", pictures, ["¶" + " a long credit" * notes] * notes)
    rows = [row for page in pages for row in page]
    assert (len(pages) == 1) == one_page
    assert min(line[3] for row in rows for line in row.lines) >= 16
    assert sum(len(row.pictures) for row in rows) == actors
    mark = Typeface().shape("¶").glyphs[0].number
    assert sum(line[0].glyphs[0].number == mark for row in rows for line in row.lines) == notes
    for page in pages:
        drawn = np.asarray(layout.draw(page))[..., 0] > 20
        assert drawn[10:-10, 10:-10].sum() == drawn.sum() > 0


def test_the_card_says_what_was_retouched_in_plain_words():
    listed = {"source": "a.mp4", "credit": "by Lucía", "regrades": ()}
    settings = CardSettings(
        format={"fps": 24, "size": (640, 360), "draft": False},
        title="",
        notes=("Made at home.",),
        cast={name: {"subject": name, **listed} for name in ("dog", "cat")},
        regrades={"dog": [{"handle": "tail_tip", "gain": 0.8, "saturation": 0.7}], "cat": []},
        show=("credits", "regrades"),
        shown_from=0,
        until=1,
    )
    assert list(credits_of(settings)) == [
        "dog, cat: by Lucía",
        "Retouched on dog: tail tip darker and greyer.",
        "Made at home.",
    ]
    assert list(credits_of(settings.model_copy(update={"show": ()}))) == ["Made at home."]


def test_an_outline_sets_white_letters_off_from_a_pale_picture():
    plain, outlined = np.full((2, 90, 160, 4), 220, np.uint8)
    for pixels, outline in ((plain, False), (outlined, True)):
        title = Title(text="Sand", at=0, until=1, size=0.4, outline=outline)
        Lettering(title, None, (160, 90)).lay(pixels, 1)
    assert plain[..., 0].min() > 120 and outlined[..., 0].max() == 255
    assert (outlined[..., 0] < 30).sum() > (outlined[..., 0] > 240).sum()


def test_the_cards_pages_turn_on_time(tmp_path):
    for number, colour in enumerate(("red", "blue")):
        Image.new("RGB", (4, 4), colour).save(page_path(tmp_path, number))
    (tmp_path / TURNS).write_text("[5.5]", encoding="utf-8")
    pages = CardPages(tmp_path)
    pages.at(0).fill(0)  # as titles are drawn on it
    assert [pages.at(time)[0, 0, :3].tolist() for time in (5.4, 5.5)] == [[255, 0, 0], [0, 0, 255]]
