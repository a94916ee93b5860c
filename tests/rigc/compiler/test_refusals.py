"""Each mistake is refused with its file, its place and its value, and nothing is written."""

import pytest

import rigc
from rigc import files
from tests.rigc.fish import GONE, Fish

BODY = "rig.skins.default.body.body"
RING = "rig.skins.default.mouth.mouth.generator"
SWIM = "motion.animations.swim"
TRACK = "motion.animations.flap.tracks.0"
DEFORM = f"{SWIM}.deform.0"
LONG = {"kind": "ribbon", "size": [8, 24], "rows": 4096, "chain": ["fin"]}
ONE_KEY = [{"t": 0.4, "v": [1]}]

# The edit, and the words that the message must have, separated by "|".
MISTAKES = [
    ({"rig.spec": "rigc-rig/2"}, 'rig.json: spec|"rigc-rig/2"|"rigc-rig/1"'),
    ({"motion.archetype": "cat"}, 'motion.json: archetype|"cat"|"fish"'),
    ({"rig.skeleton.width": GONE}, "skeleton|no size"),
    ({"rig.skeleton": {"widht": 9, "height": 9}}, 'no size|warning: |skeleton.widht|"width"'),
    ({"rig.bones": []}, "at least one bone"),
    ({"rig.slots": GONE}, '"slots" is missing'),
    ({"rig.bones.1.parent": "fin"}, 'bones[1] "body".parent|"fin" is not listed before'),
    ({"rig.bones.1.parent": "rot"}, 'bones[1] "body".parent|Did you mean "root"'),
    ({"rig.spec": GONE}, '"spec" is missing. Add it, as "rigc-rig/1".'),
    ({"rig.spec": "rigc-motion/1", "motion.spec": "rigc-rig/1"}, "Swap --rig and --motion"),
    ({"rig.skins": [{"name": None}]}, 'found [{"name": null}]; write an object'),
    ({"rig.skins.default.fin.fin.image": "Fin"}, 'Did you mean "fin.png"?'),
    ({"rig.skins.default.fin.fin": {"width": 3, "height": 3}}, 'A00|Give it an "image"'),
    ({f"{TRACK}.keys.0.v": GONE}, '"v" is missing. Add it, as an array of 1 finite number'),
    ({"rig.bones.6.name": "lip"}, '"lip" is declared twice'),
    ({"rig.bones.1.x": "3"}, 'bones[1] "body".x|found "3"|without quotes'),
    ({"rig.bones.1.x": True}, "found true"),
    ({"rig.bones.1.x": 1e300}, "1e+300|within"),
    ({"rig.bones.1.name": "\ud800"}, "\\ud800"),
    ({"rig.bones.1.inherit": "never"}, '"never"|"noScale"'),
    ({"rig.bones.1.from": {"anchor": "a"}}, "--manifest"),
    ({"rig.bones.1.scaleX": 0}, '"body" is flattened'),
    ({"rig.slots.1.bone": "bodie"}, 'Did you mean "body"?|"bubble"'),
    ({"rig.slots.1.color": "red"}, '"red"|rrggbbaa'),
    ({"rig.slots.1.attachment": GONE}, "no setup attachment"),
    ({"rig.slots.1.attachment": "bod"}, 'attachment "bod"|Known: "body"'),
    ({"rig.slots.6.attachment": None}, "motion.json: setup.eye|rig.json also"),
    ({"rig.slots.6.color": "ffffffff"}, "rig.json also"),
    ({"rig.skins.default.hat": {}}, 'unknown slot "hat"'),
    ({"rig.skins.default.fin.fin.image": "none.png"}, "none.png is not on disk|--images"),
    ({"rig.skins.default.fin.fin.image": "../rig.json"}, "skins.default.fin.fin|not a whole PNG"),
    ({"rig.skins.default.fin.fin.image": GONE}, "has no size"),
    ({f"{BODY}.type": "path"}, '"lengths" is missing'),
    ({f"{BODY}.type": "linkedmesh"}, '"source" is missing'),
    ({"rig.skins.default.fin.fin.sequence": {"count": 2}}, "fin1.png is not on disk"),
    ({"rig.constraints.0.type": "path"}, '"slot" is missing'),
    ({"rig.constraints.0.type": "slider", "rig.constraints.0.animation": "swam"}, '"swam"|"swim"'),
    ({"rig.bones.6.skins": ["gold"]}, 'unknown skin "gold"'),
    ({f"{RING}.kind": "contour"}, '"contour" is not implemented'),
    ({f"{BODY}.vertices": [0] * 8}, '"vertices" and "weights"'),
    ({f"{BODY}.generator": {}}, '"generator" and "uvs"'),
    ({f"{BODY}.boneIndexing": "raw"}, '"raw" is for flat'),
    ({f"{BODY}.weights": GONE, f"{BODY}.vertices": [1, 0, 0, 0, 1] * 4}, '"boneIndexing": "raw"'),
    ({f"{BODY}.weights.1.1.bone": "lap"}, 'weights[1][1] "lap".bone|"lip"'),
    ({f"{BODY}.weights.1": []}, "vertex 1 is []"),
    ({f"{BODY}.weights.3": GONE}, "lists 3 vertices|4"),
    ({f"{BODY}.weights.0.0.weight": 0.9}, "A20_MESH_WEIGHTS_COHERENT|0.9"),
    ({f"{BODY}.uvs": [0] * 140000}, "70,000 vertices|65,535"),
    ({"rig.skins.default.hit.box.vertexCount": 4}, "6 numbers|need 8"),
    ({"rig.skins.default.hit.box.vertexCount": 2}, "found 2|from 3"),
    ({"rig.skins.default.water.water.end": "sea"}, 'unknown slot "sea"'),
    ({"rig.skins.default.water.water.end": "spare"}, '"spare" has no attachments'),
    ({f"{RING}.hull.5": GONE}, "6 or more"),
    ({f"{RING}.hull.0": [21, 10]}, "hull point 0|outside"),
    ({f"{RING}.center": [1, 1]}, "star-shaped"),
    ({f"{RING}.inner": 1}, "between 0 and 1"),
    ({f"{RING}.controls": ["lip", "body"]}, '"body" is on the center'),
    ({f"{RING}.controls": ["lip", "lip"]}, "both at 0"),
    ({f"{RING}.bias": {"axis_deg": 0, "ramp": [2, 2]}}, "ramp|[2, 2]"),
    ({"rig.skins.default.tail.tail.generator.rows": 10**9}, "rows|to 4096"),
    ({"rig.invariants.meshSlots": GONE}, "needs a mesh budget"),
    ({"rig.invariants.meshSlots": 2}, "budget is 2|3 meshes"),
    ({"rig.invariants.axisBone": "x"}, 'axisBone|unknown bone "x"'),
    ({"rig.constraints.0.target": "gaol"}, '"goal"?'),
    ({"rig.constraints.1.properties": {"spin": {}}}, 'property "spin"|"shearY"'),
    ({"rig.constraints.1.name": "wobble"}, "motion.json: physics.wobble|also declares"),
    ({"motion.physics.wobble.x": 0}, "moves nothing"),
    ({"rig.events.splash.volume": 1}, 'events.splash.volume|no "audio"'),
    ({"rig.events.splash.int": 1.5}, "1.5|whole number"),
    ({"rig.atlas": "none.atlas"}, "none.atlas is not on disk"),
    ({"motion.easings.soft": [0, 1]}, "easings.soft|4 finite"),
    ({f"{SWIM}.duration": 1.02}, "duration|1.02|latest key is at 1"),
    ({f"{SWIM}.events.1.t": 1.00001}, "events[1]|outside the animation"),
    ({f"{SWIM}.tracks.0.stagger": 0.5}, "1.125 s|lag and stagger"),
    ({f"{SWIM}.tracks": GONE}, '"tracks" is missing'),
    ({f"{SWIM}.tracks.0.group": "flippers"}, 'unknown group "flippers"'),
    (
        {f"{SWIM}.tracks.0.property": "rgba", f"{SWIM}.tracks.0.keys": [{"t": 0, "v": [1] * 4}]},
        'slot "tip"',
    ),
    (
        {f"{SWIM}.tracks.6": {"bone": "tip", "property": "rotate", "keys": ONE_KEY}},
        "already has a track",
    ),
    ({f"{SWIM}.tracks.2.property": "opacity"}, 'slot property "opacity"|"rgba"'),
    ({f"{SWIM}.tracks.2.slot": "spare"}, "not emitted"),
    ({f"{SWIM}.tracks.3.keys.0.v": "wink"}, '"wink"|"open", "shut"'),
    ({f"{SWIM}.tracks.3.keys.0.ease": "soft"}, "takes no curve"),
    ({f"{SWIM}.tracks.4.keys.0.v": [2]}, "found 2|0 to 1"),
    ({f"{SWIM}.tracks.4.physics": "reach"}, 'physics constraint "reach"|"wobble"'),
    ({f"{SWIM}.tracks.5.keys.0.v": [1]}, "write null"),
    ({f"{TRACK}.slot": "fin"}, '"bone" and "slot"'),
    ({f"{TRACK}.bone": GONE}, "no target"),
    ({f"{TRACK}.keys": []}, "no keys"),
    ({f"{TRACK}.keys.0.v": 10}, "found 10|array of 1"),
    ({f"{TRACK}.keys.0.t": GONE, f"{TRACK}.keys.0.time": 0}, '"t" is missing'),
    ({f"{TRACK}.keys.1.t": 0.0000004}, "strictly increase"),
    ({f"{TRACK}.keys.0.curve": "stepped"}, '"ease" and "curve"'),
    ({f"{TRACK}.keys.0.ease": "linear"}, 'easing "linear"|"soft"|Linear needs no ease'),
    ({f"{TRACK}.keys.1.ease": "soft"}, "last key"),
    ({f"{SWIM}.tracks.0.keys.0.curve": [0, 1]}, "[0, 1]|4 finite"),
    (
        {f"{TRACK}.keys.0": {"t": 0, "v": [10], "curve": [0.3, 0, 0.7, 1]}},
        "A43_CURVE_HANDLES_ABSOLUTE",
    ),
    ({f"{SWIM}.drawOrder.0.offsets.0.offset": 2}, "lands outside|-5 to 1"),
    ({f"{SWIM}.drawOrder.0.offsets.0.offset": -3}, 'as "eye" does'),
    ({f"{SWIM}.drawOrder.0.offsets.0.slot": "spare"}, "not emitted"),
    ({f"{SWIM}.drawOrder.0.offsets.1.slot": "eye"}, "moved twice"),
    ({f"{SWIM}.drawOrder.1.t": 0.2}, "strictly increase"),
    ({f"{SWIM}.events.0.name": "splosh"}, '"splash"?'),
    ({f"{SWIM}.events.0.balance": 1}, 'no "audio"'),
    ({f"{SWIM}.events.1.t": 0.4}, "not decrease"),
    ({f"{SWIM}.ik.0.constraint": "grab"}, 'ik constraint "grab"|Known: "reach".'),
    ({f"{SWIM}.ik.0.constraint": "follow"}, "type transform, not ik"),
    ({f"{SWIM}.ik.1": {"constraint": "reach", "keys": []}}, "already has a timeline"),
    ({f"{SWIM}.ik.0.keys.1.mix": 1.5}, "1.5|0 to 1"),
    ({f"{SWIM}.ik.0.keys.1.softness": -1}, "-1|0 or more"),
    ({f"{SWIM}.ik.0.keys.1.stretch": True}, '"stretch"|same fields'),
    ({f"{SWIM}.transform.0.keys.0": {"t": 0, "mixX": 0, "curve": [0] * 8}}, "24 finite"),
    ({f"{DEFORM}.skin": "gold"}, 'skin "gold"'),
    ({f"{DEFORM}.slot": "fin", f"{DEFORM}.attachment": "fin"}, "is a region"),
    ({f"{SWIM}.deform.1": {"slot": "body", "attachment": "body"}}, "already has a deform"),
    ({f"{DEFORM}.keys.0.offset": 2}, "setup shape"),
    ({f"{DEFORM}.keys.1.offset": 2}, '"fromVertex" and "offset"'),
    ({f"{DEFORM}.keys.1.fromVertex": 1}, 'vertex 1, which has 2 bones|"offset": 2'),
    ({f"{DEFORM}.keys.1.fromVertex": 4}, "found 4|0 to 3"),
    ({f"{DEFORM}.keys.1.vertices": [1]}, "x, y pairs"),
    ({f"{DEFORM}.keys.1": {"t": 1, "offset": 3, "vertices": [1, 1]}}, "3 is odd"),
    ({f"{DEFORM}.keys.1": {"t": 1, "offset": 10, "vertices": [1, 1]}}, "overrun|of 10"),
    ({"motion.groups.flipper": ["fin"] * 1_000_001}, "2,000,000 keys"),
    (
        {
            "rig.skins.default.tail": {
                f"t{i}": {"type": "mesh", "generator": LONG} for i in range(99)
            }
        },
        "200,000 generated vertices",
    ),
    ({"rig.bones": [{}] * 70000}, "70,000 entries|65,536"),
]
CUT_MISTAKES = [
    ({"manifest.axis.unit": [1, 0]}, "manifest.json: axis.unit|[1, 0]"),
    ({"manifest.axis": GONE}, 'no "axis"'),
    ({"manifest.stroke.contact_depth": 0}, "above 0"),
    ({"manifest.parts.0.size": [30, 19]}, "30x18|30x19"),
    ({"manifest.parts.0.draw_order": 2.5}, "draw_order|Reorder"),
    ({"manifest.parts.0.rig_slot": GONE, "rig.bones.2.from": GONE}, 'rig slot "flipper"'),
    ({"manifest.parts.0.image": "gone.png"}, "gone.png is not on disk"),
    ({"manifest.parts.3.states.b": "art/open.png"}, '"open" is used twice'),
    ({"manifest.parts.1.mesh": {"kind": "ribbon", "rows": 3, "chain": ["lip"]}}, "base plate"),
    ({"manifest.parts.2.mesh.control_bone": "lap"}, 'bone "lap"'),
    ({"rig.skins": {"default": {"fin": {"a": {}}}}}, "manifest also fills"),
    ({"rig.bones.1.x": 0}, '"from.anchor"'),
    ({"rig.bones.1.rotation": 0}, '"from.rotation"'),
    ({"rig.bones.1.from.anchor": "hinge"}, 'anchor "hinge"|"pivot"'),
    ({"rig.bones.1.from.rotation": "anchor"}, "no facing"),
    ({"rig.bones.1.from.slotWindow": "fin"}, '"anchor" and "slotWindow"'),
    ({"rig.bones.3.from.meshCenter": "fin"}, '"mesh.center"'),
]


@pytest.mark.parametrize(
    ("cut", "changes", "words"),
    [
        pytest.param(cut, *case, id=case[1])
        for cut in (0, 1)
        for case in (MISTAKES, CUT_MISTAKES)[cut]
    ],
)
def test_refusal(tmp_path, cut, changes, words):
    fish = Fish(tmp_path, cut=cut)
    with pytest.raises(rigc.RigcError) as refusal:
        fish.build(changes)
    assert refusal.value.exit_code == 1 and not fish.out.exists()
    assert str(refusal.value).startswith(str(tmp_path))
    for word in words.split("|"):
        assert word in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'{\n "a": 1,\n}', "line 3, column 1"),
        (b'{"a": 1, "a": 2}', 'key "a" is repeated'),
        (b'{"a": {"b": "}", "c": {"b": 1}},\n"b": 1,\n"\\u0061": 2}', 'line 3: the key "a"'),
        (b'{"a": "NaN \\" NaN",\n"b": NaN}', "line 2: NaN is not"),
        (b"[-Infinity]", "line 1: -Infinity is not"),
        (b"\n", "it is empty"),
        (b'{"a": "\xe9"}', "UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]," * 8_000_001, "limits are 8,000,000"),
        (b"[" + b"9" * 5000 + b"]", "digits"),
        (b"[]", "write an object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_json(tmp_path, content, words):
    paths = Fish(tmp_path).write()
    paths["rig"].write_bytes(content)
    with pytest.raises(rigc.RigcError, match=f"rig.json.*{words}"):
        rigc.build(**paths, out=tmp_path / "out")


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(rigc.RigcError, match="limit is 256 MiB"):
        files.read_json(tmp_path / "big.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_specs_saved_on_windows_build_the_same(tmp_path, encoding):
    fish = Fish(tmp_path)
    fish.build()
    paths = fish.write()
    for path in paths.values():
        path.write_bytes(path.read_text(encoding="utf-8").replace(", ", ",\r\n").encode(encoding))
    rigc.build(**paths, out=tmp_path / "again")
    for name in ("skeleton.json", "skeleton.atlas"):
        assert (tmp_path / "again" / name).read_bytes() == (fish.out / name).read_bytes()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({f"{SWIM}.tracks.2.keys.0.v": [255, 128, 0, 1]}, "keys[0].v: [255, 128, 0, 1] is clamped"),
        ({"motion.setup.eye.color": [0, 0, 0, 255]}, "eye.color: [0, 0, 0, 255] is clamped"),
        ({"rig.bones.6.skin": True}, '"bubble".skin: Spine leaves this bone out'),
        ({"rig.constraints.0.skin": True}, '"reach".skin: Spine leaves this constraint out'),
        ({"rig.invariants.detached.0.notUnder": "bdy"}, 'never fail: unknown bone "bdy"'),
    ],
)
def test_what_builds_but_cannot_be_meant_gets_a_warning(tmp_path, changes, words):
    fish = Fish(tmp_path)
    fish.build(changes)
    (warning,) = fish.report.warnings
    assert words in warning
