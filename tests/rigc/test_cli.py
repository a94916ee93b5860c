import subprocess
import sys
from importlib.metadata import version

import pytest

import rigc
from rigc.cli import COMMANDS, main
from tests.rigc.fish import GONE, Fish, load, save


@pytest.fixture
def fish(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fish = Fish(tmp_path)
    fish.build()
    return fish


@pytest.mark.parametrize("words", [["-h"], ["--help"], *([name, "--help"] for name in COMMANDS)])
def test_help(words, capsys):
    assert main(words) == 0
    assert capsys.readouterr().out.startswith("usage: rigc")


def test_help_on_a_command(capsys):
    assert main(["help", "diff"]) == 0
    assert capsys.readouterr().out.startswith("usage: rigc diff")


def test_version_from_the_module():
    done = subprocess.run([sys.executable, "-m", "rigc", "-v"], capture_output=True, check=True)
    assert done.stdout.decode().strip() == version("foundrig")


def test_the_api_is_all_there():
    assert all(callable(getattr(rigc, name)) for name in rigc.__all__)


BUILD = "build --rig rig.json --motion motion.json --out new"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "no command"),
        ("biuld", 'Did you mean "build"'),
        ("build --rig rig.json", "missing --motion, --out"),
        ("explain --rig rig.json --motion motion.json", "missing --out"),
        (f"{BUILD} --out=other", "--out is given twice"),
        (f"{BUILD} --copy-image", "is it --copy-images? See"),
        ("validate --candidate out", 'unknown flag "--candidate". See'),
        ("build --rig rig.json --motion motion.json --out=", "--out is empty"),
        ("build --rig art --motion motion.json --out new", "art: this is a folder"),
        ("diff out out --json art", "rigc: art: this is a folder"),
        ("preview --candidate out --out rig.json/a.html", "rig.json: a file is where a folder"),
        ("validate out/skeleton.atlas", "only JSON skeletons"),
        ("check --candidate out --frames art --viewport 1,2,3,x", "give the numbers X,Y,W,H"),
        (f"{BUILD} --profile html", '"spine", "spine-html"'),
        (f"{BUILD} --profile", "expected one argument"),
        (f"{BUILD} --images none", "no such folder"),
        (f"{BUILD} --manifest none.json", "none.json: no such file"),
        (f"{BUILD} --cut a --cuts cuts.json", "cannot be used with --cut"),
        ("build --cut a", "go together"),
        ("build --rig rig.json --motion motion.json --out rig.json", "needs a directory"),
        ("validate", "no skeleton here"),
        ("validate out --rig rig.json", "not both"),
        ("validate rig.json", "found none"),
        ("diff out", "required"),
        ("bench 3 --candidate out", "3: no skeleton here"),
        ("preview --candidate out --animation run", '"flap", "swim"'),
        ("preview --candidate out --player art", "npm install"),
        ("vote --candidate out", "2 to 4"),
        ("vote" + " --candidate out" * 5, "not 5"),
        ("vote --candidate out --candidate out --atlas a", "--atlas cannot"),
        ("vote --record rig.json --out x", "--out cannot"),
        ("vote --record rig.json --candidate x", "--candidate cannot"),
        ("vote --record rig.json", "ballot.html: no such file"),
        ("vote --record rig.json --ballot rig.json", "no ballot manifest"),
    ],
)
def test_usage_errors_exit_2(fish, capsys, line, words):
    assert main(line.split()) == 2
    assert words in capsys.readouterr().err


def test_a_value_may_start_with_a_dash(fish):
    assert main([*BUILD.split()[:-1], "-o"]) == 0
    assert (fish.folder / "-o/skeleton.json").exists()


def test_an_output_that_ends_in_a_slash_is_a_folder(fish):
    assert main(["preview", "--candidate", "out", "--out", "pages/"]) == 0
    assert (fish.folder / "pages/preview.html").is_file()


@pytest.mark.parametrize(
    "line", ["validate out", "diff out out", "render --candidate out", "preview --candidate out"]
)
@pytest.mark.parametrize(
    ("changes", "encoding", "words"),
    [
        ({"skeleton.spine": "3.8.99"}, "utf-8", "this is a Spine 3.8 skeleton"),
        ({"spec": "rigc-rig/1"}, "utf-8", '"rigc-rig/1" file, not a skeleton'),
        ({}, "utf-16", "Save it as UTF-8"),
    ],
)
def test_no_command_misreads_a_foreign_skeleton(fish, capsys, line, changes, encoding, words):
    fish.spoil(changes)
    path = fish.out / "skeleton.json"
    path.write_bytes(path.read_text(encoding="utf-8").encode(encoding))
    assert main(line.split()) == 1
    assert words in "".join(capsys.readouterr())


def test_a_failed_build_exits_1_and_keeps_the_last_good_one(fish, capsys):
    before = (fish.out / "skeleton.json").read_bytes()
    assert main(["build", *fish.flags({"rig.bones.1.y": 1}), "--profile=spine-html"]) == 1
    printed = capsys.readouterr()
    assert printed.out.startswith("profile spine-html\n  PASS  A00_ROUNDTRIP_PARSE\n")
    assert "\n  FAIL  A11_NO_CLIPPING_ATTACHMENTS: " in printed.out
    assert "nothing was written" in printed.err
    assert (fish.out / "skeleton.json").read_bytes() == before


def test_cuts_are_relative_to_their_file(fish, capsys):
    (fish.folder / "sub").mkdir()
    entry = {"rig": "../rig.json", "motion": "../motion.json", "out": "made", "images": "../art"}
    save(fish.folder / "sub/cuts.json", {"swim": entry})
    for command in ("build", "explain", "validate"):
        assert main([command, "--cut", "swim", "--cuts", "sub/cuts.json"]) == 0
    assert load("sub/made/skeleton.json") == load("out/skeleton.json")
    assert main(["build", "--cut", "fly", "--cuts", "sub/cuts.json"]) == 2
    assert 'Known: "swim"' in capsys.readouterr().err


def test_several_atlases_need_a_choice(fish):
    (fish.out / "other.atlas").write_text("", encoding="utf-8")
    assert main(["validate", "out"]) == 0
    assert main(["validate", "out/skeleton.json"]) == 2
    assert main(["validate", "out/skeleton.json", "--atlas", "out/other.atlas"]) == 1


def test_explain_tells_all_and_writes_nothing(tmp_path, capsys):
    fish, cut = Fish(tmp_path / "a"), Fish(tmp_path / "b", cut=True)
    assert main(["explain", *fish.flags()]) == main(["explain", *cut.flags()]) == 0
    text = " ".join(capsys.readouterr().out.split())
    for expected in (
        "width=120 height=80",
        '"fin" parent="body" length=10 x=-22 rotation=90',
        '2 "fin" bone="fin" attachment="fin"',
        "bones.fin.rotate t=0 value=10 (bezier [0.12, 10, 0.28, 30]) t=0.4 value=30 (last)",
        "physics.wobble.mix t=0 value=1 (stepped)",
        "t=0 x=0 y=0 (linear)",
        "strength=80",
        'ring, 19 vertices, 30 triangles, hull 6, weighted to "body", "lip"',
        "DROP eye/c",
        '"flap" -> "swim" 0.3 s',
    ):
        assert expected in text
    assert not fish.out.exists()


def test_bench_reports_three_ways_and_only_validation_fails_it(fish):
    assert main(["render", "--candidate", "out", "--animation", "flap", "--max", "48"]) == 0
    other = Fish(fish.folder / "other")
    other.build({"motion.animations.swim": GONE, "rig.bones.2.x": -10})
    line = ["bench", "out", "--candidate", "other/out", "--frames", "render", "--json", "b.json"]
    assert main(line) == 0
    report = load("b.json")
    assert report["validate"]["failures"] == []
    assert report["diffs"][0]["reference"]["animations"] == 2
    assert report["check"]["animations"][0]["meanMae"] > 0
    other.spoil({"ik": []})
    assert main(line) == 1


def test_a_plain_build_imports_nothing_heavy(tmp_path):
    flags = Fish(tmp_path, cut=True).flags()
    script = (
        "import sys; from rigc.cli import main; main(sys.argv[1:]); "
        "print({'numpy', 'numba', 'PIL', 'jinja2', 'foundrig'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, "build", *flags], capture_output=True)
    assert done.stdout.splitlines()[-1] == b"set()" and b"wrote" in done.stdout
