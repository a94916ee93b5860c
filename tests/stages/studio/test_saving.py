from pathlib import Path

import pytest
from foundrig.plumbing.errors import InputError
from foundrig.settings.yaml_tree import read_tree
from foundrig.studio.store import Conflict, ProjectStore
from foundrig.studio.yaml_edit import edited

TEXT = """\
# My dog
subjects:
    dog:
        source:   'archive/my dog.png'   # from the garden
        frames: [ 5,  010 ]
        overrides:
            7:
                joints:
                    Nose: [1, 2]  # by eye
                    # the tail is hard to see
        credit: "me #1"
"""
DOG = ["subjects", "dog"]
JOINTS = [*DOG, "overrides", "f007", "joints"]
NOSE = [([*JOINTS, "nose"], [3, 4])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_edit_changes_its_value_and_no_other_byte(encoding, line_end):
    def saved(text):
        return text.replace("\n", line_end).encode(encoding)

    assert edited(saved(TEXT), NOSE) == saved(TEXT.replace("[1, 2]", "[3, 4]"))


def test_removing_a_key_removes_what_it_empties_and_keeps_comments():
    text = edited(TEXT.encode(), [([*JOINTS, "nose"], None)]).decode()
    assert "overrides" not in text
    assert all(words in text for words in ("# by eye", "# the tail is hard", "[ 5,  010 ]"))


@pytest.mark.parametrize("shared", ["cat: *dog", "cat: {<<: *dog}"])
@pytest.mark.parametrize("name", ["dog", "cat"])
def test_an_anchored_value_changes_in_one_place_only(shared, name):
    source = f"subjects:\n  dog: &dog\n    export: {{view: 1}}\n  {shared}\n".encode()
    after = read_tree(edited(source, [(["subjects", name, "export", "view"], 2)])).plain()
    views = {each: settings["export"]["view"] for each, settings in after["subjects"].items()}
    assert views == {"dog": 1, "cat": 1, name: 2}


@pytest.mark.parametrize("text", ["10", "null", "true", "a: b", "#x", "0-40:5", "1e3", "ü <b>"])
def test_text_stays_text(text):
    assert read_tree(edited(b"a: 1\n", [([text], text)])).plain() == {"a": 1, text: text}


def test_a_starter_file_with_empty_keys_is_edited():
    source = b"sam:\n  prompts:\n    # - {frame: 0}\nother: 1\n"
    after = edited(source, [(["sam", "prompts"], [{"frame": 0, "box": [1, 2, 3, 4]}])])
    assert read_tree(after).plain()["sam"]["prompts"][0]["box"] == [1, 2, 3, 4]
    assert b"# - {frame: 0}" in after


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pipeline.yaml").write_bytes(TEXT.encode())
    return ProjectStore()


def on_disk():
    return Path("pipeline.yaml").read_bytes().decode()


def test_undo_and_redo_restore_the_bytes(store):
    store.edit(store.revision, "move", NOSE)
    moved = on_disk()
    store.travel(store.revision, back=True)
    assert on_disk() == TEXT != moved
    store.travel(store.revision, back=False)
    assert on_disk() == moved


def test_an_edit_made_elsewhere_is_never_overwritten(store):
    store.edit(store.revision, "move", NOSE)
    seen, theirs = store.revision, TEXT + "strict: true\n"
    Path("pipeline.yaml").write_bytes(theirs.encode())
    with pytest.raises(Conflict):
        store.edit(seen, "move", NOSE)
    store.travel(store.revision, back=True)
    assert on_disk() == theirs and store.pipeline.strict


def test_a_bad_edit_or_a_bad_file_gets_its_message_and_saves_nothing(store):
    with pytest.raises(InputError, match=r"subjects\.dog\.facing"):
        store.edit(store.revision, "face", [([*DOG, "facing"], "up")])
    assert on_disk() == TEXT
    Path("pipeline.yaml").write_bytes(b"subjects: [\n")
    with pytest.raises(InputError, match=r"text editor first.*line"):
        store.edit(None, "move", NOSE)
    assert on_disk() == "subjects: [\n"
