"""Every assertion is tripped by a broken file."""

import pytest
from PIL import Image

import rigc
from rigc.cli import main
from rigc.compiler import specs
from rigc.validation.assertions import ASSERTIONS
from tests.rigc.fish import GONE, Fish, load, save

SKIN = "skins.0.attachments"
BODY = f"{SKIN}.body.body"
SWIM = "animations.swim"
ROTATE = "animations.flap.bones.fin.rotate"
PATH = {"type": "path", "vertexCount": 6, "vertices": [0] * 12, "lengths": [1, 2]}
CHAIN = [{"name": f"b{i}", "parent": f"b{i - 1}", "x": 1, "scaleX": 1e9} for i in range(1, 40)]

# The assertion's number, and edits of the built skeleton.
BROKEN = [
    ("A00", {"slots.0.bone": "none"}),
    ("A00", {"bones": {}}),
    ("A00", {"constraints.0.target": "none"}),
    ("A00", {"animations.flap.bones.none": {"rotate": [{}]}}),
    ("A00", {f"{SKIN}.fin.fin.sequence": {"count": 2}}),
    ("A00", {f"{SKIN}.fin.fin": {"type": "linkedmesh", "source": "none"}}),
    ("A01", {"ik": []}),
    ("A02", {"bones.1.transform": "noScale"}),
    ("A03", {f"{SKIN}.fin.fin.width": GONE}),
    ("A03", {f"{SKIN}.fin.fin.height": 0}),
    ("A04", {f"{BODY}.triangles.0": 4}),
    ("A04", {f"{BODY}.triangles.5": GONE}),
    ("A04", {f"{BODY}.vertices": [0] * 6}),
    ("A05", {f"{ROTATE}.0.curve": "linear"}),
    ("A05", {f"{SWIM}.bones.body.translate.0.curve": [0, 0, 1, 1]}),
    ("A05", {f"{SWIM}.slots.eye.attachment.0.curve": "stepped"}),
    ("A05", {f"{SWIM}.physics.wobble.bounce": []}),
    ("A08", {f"{SKIN}.fin.fin.path": "none"}),
    ("A08", {f"{SKIN}.fin.fin.path": "body"}),
    ("A09", {f"{ROTATE}.1.time": 0.38}),
    ("A09", {f"{ROTATE}.1.time": 0.40001}),
    ("A09", {"animations.flap": GONE}),
    ("A10", {f"{ROTATE}.0.value": "ten"}),
    ("A10", {f"{ROTATE}.0.curve": [0.1]}),
    ("A10", {"slots.1.color": "zzzzzzzz"}),
    ("A10", {f"bones.{7 + i}": bone for i, bone in enumerate([{"name": "b0"}, *CHAIN])}),
    ("A10", {"constraints.2.mass": 0}),
    ("A10", {f"{SWIM}.events": []}),
    ("A10", {"bones.2.scaleY": 0}),
    ("A10", {"bones.1.scaleY": 0, "bones.3.length": 0}),
    ("A10", {f"{SWIM}.bones.fin.scaley": [{"value": 1}, {"time": 1, "value": 0}]}),
    ("A10", {f"{SWIM}.bones.fin.scale": [{}, {"time": 0.333, "y": 0}, {"time": 1}]}),
    ("A11", {}),
    ("A12", {"slots.1.dark": "000000"}),
    ("A12", {f"{SWIM}.slots.fin.rgb2": [{"light": "ffffff", "dark": "000000"}]}),
    ("A13", {f"{BODY}.triangles": [0, 1, 2] * 31}),
    ("A13", {f"{SKIN}.fin.fin": {"type": "linkedmesh", "source": "body", "slot": "body"}}),
    ("A14", {f"{BODY}.width": 120, f"{BODY}.height": 80}),
    ("A15", {"animations.idle": {"bones": {"lip": {"rotate": [{}]}}}}),
    ("A16", {"skeleton.spine": "4.30"}),
    ("A16", {"skeleton": GONE}),
    ("A20", {f"{BODY}.vertices.4": 0.99}),
    ("A20", {f"{BODY}.vertices.1": 7}),
    ("A20", {f"{BODY}.vertices.9": -0.5, f"{BODY}.vertices.13": 1.5}),
    ("A20", {f"{SKIN}.tail.tail.vertices": [0] * 20}),
    ("A21", {f"{SKIN}.mouth.mouth.vertices.56": 5}),
    ("A21", {f"{SKIN}.tail.tail.vertices.1": 2}),
    ("A22", {f"{BODY}.uvs.0": 1.01}),
    ("A22", {f"{BODY}.uvs.7": GONE}),
    ("A23", {"constraints.2.x": GONE}),
    ("A23", {"constraints.2.damping": 1}),
    ("A23", {"constraints.2.mass": 0}),
    ("A25", {"bones.6.parent": "lip"}),
    ("A26", {"slots.1.name": "fin", "slots.2.name": "body"}),
    ("A28", {f"{SKIN}.tail.tail.vertices.9": 0.4, f"{SKIN}.tail.tail.vertices.13": 0.6}),
    ("A31", {f"{SWIM}.drawOrder.0.offsets.0.offset": -2}),
    (
        "A31",
        {f"{SWIM}.drawOrder.0.offsets.0.slot": "hit", f"{SWIM}.drawOrder.0.offsets.0.offset": 0},
    ),
    ("A31", {f"{SWIM}.drawOrder.0.offsets.1.slot": "body"}),
    ("A31", {f"{SWIM}.drawOrder.0.offsets.1.offset": -3}),
    ("A32", {f"{SWIM}.events.0.name": "none"}),
    ("A32", {f"{SWIM}.events.0.volume": 1}),
    ("A32", {f"{SWIM}.events.1.time": 0.1}),
    ("A33", {f"{SKIN}.hit.box.vertexCount": GONE}),
    ("A33", {f"{SKIN}.hit.box.vertices": [1, 9, 0, 0, 1] * 3}),
    ("A33", {f"{SKIN}.water.water.end": "none"}),
    ("A34", {f"{SWIM}.ik.follow": [{}]}),
    ("A34", {f"{SWIM}.ik.reach": []}),
    ("A35", {f"{SWIM}.attachments.default.body.body.deform.1.offset": 9}),
    ("A35", {f"{SWIM}.attachments.default.body.body.deform": []}),
    ("A35", {f"{SWIM}.attachments.default.fin": {"fin": {"deform": [{}]}}}),
    ("A36", {"bones.1.parent": "lip"}),
    ("A36", {"bones.1.parent": "none"}),
    ("A37", {"bones.1.inherit": "noscale"}),
    ("A37", {"slots.1.blend": "add"}),
    ("A38", {"constraints.2.type": GONE}),
    ("A38", {f"{SKIN}.hit.box.type": "box"}),
    ("A39", {"slots.1.attachment": "none"}),
    ("A39", {f"{SWIM}.slots.eye.attachment.0.name": "none"}),
    ("A40", {"skins": {"default": {}}}),
    ("A41", {f"{ROTATE}.0.angle": 3}),
    ("A41", {f"{SWIM}.draworder": []}),
    ("A41", {f"{SWIM}.deform": {}}),
    ("A42", {f"{ROTATE}.0.time": 0.5}),
    ("A43", {f"{SWIM}.bones.fin.rotate.0.curve": [0.25, 0, 0.75, 1]}),
    ("A44", {"bones.7": {"name": "fin"}}),
    ("A45", {f"{BODY}.hull": 5}),
    ("A45", {f"{BODY}.edges": [0, 8]}),
    ("A47", {"constraints.0.bones": ["root"]}),
    ("A47", {"constraints.0.bones": ["body", "fin", "tip"]}),
    ("A47", {"constraints.0.bones": ["body", "tip"]}),
    ("A48", {f"{SKIN}.hit.box": PATH | {"lengths": [1]}}),
]
IDLE = "animations.idle.bones"
BROKEN_CUT = [
    ("A24", {f"{IDLE}.axis": {"rotate": [{}]}}),
    ("A24", {f"{IDLE}.fin.translate.1.y": 1}),
    ("A24", {f"{IDLE}.fin.translatey": [{}]}),
    ("A29", {f"{IDLE}.mass.translate.1.y": -2.1}),
    ("A29", {f"{IDLE}.fin.translatex": [{"value": 5}]}),
    ("A30", {f"{IDLE}.fin.translate.1.x": 7}),
    ("A30", {f"{IDLE}.fin.scalex": [{}]}),
]
BROKEN_ATLAS = [
    ("A00", "bounds: 0, 0, 30, 18", "bounds: none"),
    ("A06", "size: 30, 18", "size: 32, 18"),
    ("A06", "size: 30, 18\n", ""),
    ("A06", "pma: false", "pma: true"),
    ("A06", "rotate: 0", "rotate: 90"),
    ("A07", "\nfin\n", "\nfin \n"),
    ("A07", "\nfin\n", "\n\nfin\n"),
    ("A07", "size: 30, 18", "\nsize: 30, 18"),
    ("A17", "../art/fin.png", "../gone/fin.png"),
    ("A27", "../art/open.png", "../art/shut.png"),
    ("A46", "bounds: 0, 0, 30, 18", "bounds: 1, 0, 30, 18"),
]


@pytest.fixture
def failing(capsys):
    def numbers(fish):
        status = main(["validate", *fish.flags(), "--profile", "spine-html"])
        found = {line[8:11] for line in capsys.readouterr().out.splitlines() if line[2:6] == "FAIL"}
        assert status == bool(found)
        return found

    return numbers


def built(folder, cut=False):
    fish = Fish(folder, cut=cut)
    fish.build()
    return fish


def test_every_assertion_has_a_broken_file():
    tripped = {case[0] for case in (*BROKEN, *BROKEN_CUT, *BROKEN_ATLAS)} | {"A18", "A19"}
    assert tripped == {name[:3] for name in ASSERTIONS}


def test_the_unbroken_files_pass(tmp_path, failing):
    assert failing(built(tmp_path / "a")) == {"A11"}
    assert failing(built(tmp_path / "b", cut=True)) == set()


@pytest.mark.parametrize(("number", "changes"), BROKEN + BROKEN_CUT)
def test_broken_skeleton(tmp_path, failing, number, changes):
    fish = built(tmp_path, cut=(number, changes) in BROKEN_CUT)
    fish.spoil(changes)
    assert number in failing(fish)


@pytest.mark.parametrize(("number", "old", "new"), BROKEN_ATLAS)
def test_broken_atlas(tmp_path, failing, number, old, new):
    fish = built(tmp_path)
    (fish.out / "skeleton.atlas").write_text(fish.atlas.replace(old, new), encoding="utf-8")
    assert number in failing(fish)


def test_a18_art_that_changes_between_the_two_compiles(tmp_path, monkeypatch):
    fish, compile_once = Fish(tmp_path), specs.Specs.compile

    def compile_then_repaint(self):
        compiled = compile_once(self)
        Image.new("RGBA", (2, 2)).save(tmp_path / "art/fin.png")
        return compiled

    monkeypatch.setattr(specs.Specs, "compile", compile_then_repaint)
    with pytest.raises(rigc.ValidationError, match="A18_DETERMINISTIC_EMIT"):
        fish.build()


def test_a19_spares_only_the_base_plate_and_keyed_transparency(tmp_path, failing):
    fish = built(tmp_path, cut=True)
    Image.new("RGB", (60, 30)).save(tmp_path / "art/body.png")
    Image.new("P", (30, 18)).save(tmp_path / "art/fin.png", transparency=0)
    assert failing(fish) == set()
    Image.new("RGB", (30, 18)).save(tmp_path / "art/fin.png")
    assert failing(fish) == {"A19"}


def test_profiles_and_skips(tmp_path):
    out = built(tmp_path).out
    report = rigc.validate(out).to_json()
    assert len(report["profileSkipped"]) == 14 and report["stats"]["bones"] == 7
    assert [each["assertion"][:3] for each in report["skipped"]] == ["A09", "A18", "A48"]
    skipped = {
        each.assertion[:3] for each in rigc.validate(out, profile="spine-html").having("SKIP")
    }
    assert skipped >= {"A13", "A21", "A24", "A25", "A26", "A28", "A29", "A30"}


def test_editor_features_that_rigc_cannot_write_are_valid(tmp_path):
    fish = built(tmp_path)
    fish.spoil(
        {
            f"{SKIN}.hit.box": PATH,
            f"{SKIN}.hit.spot": {"type": "point", "x": 1},
            f"{SKIN}.body.twin": {"type": "linkedmesh", "source": "body", "path": "body"},
            "constraints.3": {"name": "rail", "type": "path", "bones": ["lip"], "slot": "hit"},
            "constraints.4": {"name": "dial", "type": "slider", "animation": "flap"},
            f"{SWIM}.path": {"rail": {"mix": [{"mixX": 0, "curve": [0.5] * 12}, {"time": 1}]}},
            f"{SWIM}.slider": {"dial": {"time": [{"value": 0.2}]}},
            f"{SWIM}.drawOrderFolder": [
                {"slots": ["body", "fin"], "keys": [{"offsets": [{"slot": "body", "offset": 1}]}]}
            ],
            f"{SWIM}.attachments.default.body.body.deform.1": {
                "time": 1,
                "offset": 7,
                "vertices": [1] * 3,
            },
        }
    )
    assert rigc.validate(fish.out).failures == []
    constraints = rigc.diff(fish.out, fish.out)["sections"][3]
    assert constraints["measures"][0]["total"] == 5


def test_a_real_export_passes_and_its_4_2_twin_is_told_so(data, tmp_path):
    export = data / "spineboy/export/spineboy-pro.json"
    assert rigc.validate(export).failures == []
    old = load(export)
    old["skeleton"]["spine"], old["ik"] = "4.2.43", old.pop("constraints")
    report = rigc.validate(save(tmp_path / "old.json", old), atlas=export.with_suffix(".atlas"))
    assert "this is a Spine 4.2 skeleton" in str(report) and not report.ok


def test_a_missing_hash_is_noted_and_fails_nothing(tmp_path):
    fish = Fish(tmp_path)
    fish.build()
    assert rigc.validate(fish.out).notes == []
    fish.spoil({"skeleton.hash": GONE})
    report = rigc.validate(fish.out)
    assert report.ok and "skeleton.hash is missing" in str(report)
