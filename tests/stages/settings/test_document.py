import codecs
from pathlib import Path

import pytest
from foundrig.pipeline.settings import Pipeline
from foundrig.plumbing.errors import InputError
from foundrig.settings.document import MAX_BYTES, read_document
from hypothesis import given, settings
from hypothesis import strategies as st

CLEAN = """\
version: 1
subjects:
  café:
    source: archive/dog.mp4
    frames: [5, 10]
    facing: left
    overrides:
      f010: {facing: right}
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return parse


def parse(text, path=Path("pipeline.yaml")):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_document(path).parse(Pipeline)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        f"---\n{CLEAN}---\n",
        CLEAN.replace("left", "Left"),
        CLEAN.replace("[5, 10]", "[05, 010]"),
        CLEAN.replace("[5, 10]", "5-10:5"),
        CLEAN.replace("[5, 10]", "f010, f005"),
        CLEAN.replace("f010:", "010:"),
        CLEAN.replace("archive/dog.mp4", r".\archive\dog.mp4"),
        CLEAN.replace("version: 1", 'version: "1"'),
        CLEAN + "    fit:\n    mask:\n    body:\nfilm:\n",
        CLEAN.replace("    facing: left", "    <<: {facing: left, frames: 3}"),
    ],
)
def test_a_file_as_people_save_it_equals_the_clean_one(read, saved):
    assert read(saved) == read(CLEAN)


def test_text_that_looks_like_a_number_stays_as_typed(read):
    subjects = read("subjects:\n  007: {source: 0012, credit: 1.10}\n  no: {source: true}").subjects
    assert (subjects["007"].source, subjects["007"].credit) == (Path("0012"), "1.10")
    assert subjects["no"].source == Path("true")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (CLEAN.replace("source", "sorce"), 4, 'Did you mean "source"?'),
        (CLEAN.replace("{facing", "{fasing"), 8, 'Did you mean "facing"?'),
        (CLEAN.replace("facing: right", "facing:right"), 8, "space after the colon"),
        (CLEAN + "    frames: 3\n", 9, "also on line 5"),
        (CLEAN + "      10: {}\n", 7, '"f010" and "10" are the same frame'),
        (CLEAN + "  CAFÉ: {source: a.png}\n", 2, "share a file"),
        (CLEAN.replace("    facing: left", "\tfacing: left"), 6, "tab"),
        (CLEAN.replace("left", "“left”"), 6, "quotation mark"),
        (CLEAN.replace(": 1", ":\xa01"), 1, "no-break space"),
        (f"```yaml\n{CLEAN}```", 1, "Markdown fence"),
        (CLEAN.replace("left", "up"), 6, "'left', 'right'"),
        (CLEAN.replace("[5, 10]", "10-5"), 5, "Write 5-10"),
        (CLEAN.replace("[5, 10]", "0-999999999"), 5, "limit"),
        (CLEAN.replace("[5, 10]", "[5, 10"), 6, "starts on line 5"),
        (CLEAN.replace("archive/dog.mp4", r'"C:\Users\dog.mp4"'), 4, "backslash"),
        (CLEAN.replace("    source: archive/dog.mp4\n", ""), 3, '"source" is missing'),
        (CLEAN.replace("café", "../café"), 3, "cannot name a file"),
        (CLEAN.replace("version: 1", "version: 2"), 1, "upgrade"),
        (CLEAN.encode("cp1252"), 3, "Save the file as UTF-8"),
        (CLEAN + "---\n" + CLEAN, 10, "second document"),
        ("", 1, '"subjects" is missing'),
        ("a: " + "[" * 60 + "]" * 60, 1, "limit of 40"),
        ("a: &a [*a]", 1, "no earlier"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{k + 1}: &a{k + 1} [*a{k}, *a{k}]\n" for k in range(35)),
         16, "limit of 200,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and 0 < len(value) < 35 else "",
)  # fmt: skip
def test_a_mistake_is_named_with_its_line(read, text, line, words):
    with pytest.raises(InputError) as error:
        read(text)
    assert str(error.value).startswith(f"pipeline.yaml, line {line}: ")
    assert words in str(error.value)


def test_a_huge_file_is_refused_unread(read):
    with pytest.raises(InputError, match="limit"):
        read(CLEAN + "#" * MAX_BYTES)


@settings(max_examples=300)
@given(
    st.integers(0, len(CLEAN)), st.integers(0, 12), st.text(":-[]{},&*!#\"'\n\t 0.1e~f", max_size=6)
)
def test_any_slip_of_the_hand_gives_settings_or_a_located_message(tmp_path_factory, at, cut, typed):
    path = tmp_path_factory.getbasetemp() / "slip.yaml"
    try:
        assert parse(CLEAN[:at] + typed + CLEAN[at + cut :], path).subjects
    except InputError as error:
        assert "slip.yaml, line " in str(error)
