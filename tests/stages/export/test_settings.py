import pytest
from foundrig.pipeline.settings import Pipeline
from foundrig.plumbing.errors import InputError
from foundrig.settings.document import read_document


def parse(folder, export):
    path = folder / "pipeline.yaml"
    path.write_text(f"subjects:\n  dog:\n    source: a.png\n    export: {export}\n", "utf-8")
    return read_document(path).parse(Pipeline).subjects["dog"].export


@pytest.mark.parametrize(
    ("export", "targets", "version"),
    [
        ("{targets: [glTF, Spine-3.8]}", ("gltf", "spine-3.8"), "4.3"),
        ("{targets: unity, spine_version: 4.0}", ("unity",), "4.0"),
        ('{targets: "godot, sheet", spine_version: 4.2.43}', ("godot", "sheet"), "4.2"),
    ],
)
def test_targets_as_people_write_them(tmp_path, export, targets, version):
    settings = parse(tmp_path, export)
    assert (settings.targets, settings.spine_version) == (targets, version)


@pytest.mark.parametrize(
    ("export", "message"),
    [
        ("{targets: [gltf, spine4.2]}", 'Did you mean "spine-4.2".*unity, godot, gltf, sheet'),
        ("{spine_version: 3.7}", "Use one of 4.3, 4.2, 4.1, 4.0, 3.8"),
    ],
)
def test_a_mistake_gets_the_list(tmp_path, export, message):
    with pytest.raises(InputError, match=message):
        parse(tmp_path, export)
