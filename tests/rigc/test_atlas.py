import pytest

from rigc.atlas import MAX_LINES, Region, parse_atlas, read_atlas
from rigc.errors import RigcError

TEXT = """one.png
size: 64, 32
filter: Linear, Linear
pma: true
fin
bounds: 1, 2, 30, 18
offsets: 3, 4, 40, 25
rotate: 90
eye
bounds: 40, 0, 5, 6

two.png
size:8,8
fin
bounds:0,0,8,8
"""


def test_pages_and_regions_are_read_and_the_first_of_a_name_wins():
    atlas = parse_atlas(TEXT, "a.atlas")
    pages = [(page.name, page.width, page.height, page.pma) for page in atlas.pages]
    assert pages == [("one.png", 64, 32, True), ("two.png", 8, 8, False)]
    assert atlas.regions == {
        "fin": Region("fin", "one.png", 1, 2, 30, 18, 90, 3, 4, 40, 25),
        "eye": Region("eye", "one.png", 40, 0, 5, 6, 0, 0, 0, 5, 6),
    }


def test_the_keys_of_older_exports_mean_the_same():
    old = "\none.png\nsize: 64,32\nfin\n  rotate: true\n  xy: 1, 2\n  size: 30, 18\n"
    old += "  orig: 40, 25\n  offset: 3, 4\n  index: -1\n"
    assert parse_atlas(old, "a").regions["fin"] == parse_atlas(TEXT, "a").regions["fin"]


def test_a_file_saved_on_windows_is_the_same(tmp_path):
    (tmp_path / "a.atlas").write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_atlas(tmp_path / "a.atlas") == parse_atlas(TEXT, "a")


@pytest.mark.parametrize("value", ["1, 2, 30", "1, 2, wide, 18", "1, 2, 3, " + "9" * 5000])
def test_bad_numbers_are_refused_by_line(value):
    with pytest.raises(RigcError, match=r"a\.atlas: line 6: bounds .* needs 4 whole"):
        parse_atlas(TEXT.replace("1, 2, 30, 18", value), "a.atlas")


def test_an_endless_atlas_is_refused():
    with pytest.raises(RigcError, match="at most"):
        parse_atlas("\n" * (MAX_LINES + 1), "a.atlas")
