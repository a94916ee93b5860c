import json
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

import rigc
from rigc.cli import main
from rigc.voting.manifest import read_manifest
from tests.rigc.fish import GONE, Fish, edit, save

LEDGER = Path("votes.jsonl")
RECORD = ["vote", "--record", "vote.json"]


@pytest.fixture
def vote(tmp_path, monkeypatch):
    """A ballot of two fish, and a vote for B saved beside it."""
    monkeypatch.chdir(tmp_path)
    Fish(tmp_path / "a").build()
    Fish(tmp_path / "b").build({"rig.bones.2.x": -10})
    assert main(["vote", "--candidate", "a/out", "--candidate", "b/out", "--out", "."]) == 0
    manifest = read_manifest(Path("ballot.html"))
    vote = {
        "spec": "rigc-vote/1",
        "ballot": manifest["ballot"],
        "animation": "flap",
        "candidates": [
            {key: c[key] for key in ("label", "digest")} for c in manifest["candidates"]
        ],
        "choice": "B",
        "reasonCode": "preferred",
        "reason": "finer\n\u2028é \ud800",
        "at": "2020-01-02T03:04:05.000Z",
        "player": "4.3.*",
    }
    save(Path("vote.json"), vote)
    return vote


def ledger():
    return [json.loads(line) for line in LEDGER.read_bytes().splitlines() if line]


def test_digests_follow_the_format(vote):
    def hashed(content):
        return "sha256:" + sha256(content).hexdigest()

    def of_lines(*lines):
        return hashed("".join(f"{line}\n" for line in lines).encode())

    texts = [
        hashed(Path("a/out", name).read_bytes()) for name in ("skeleton.json", "skeleton.atlas")
    ]
    pages = [f"../art/{p.name} {hashed(p.read_bytes())}" for p in sorted(Path("a/art").iterdir())]
    first, second = (candidate["digest"] for candidate in vote["candidates"])
    assert first == of_lines("rigc-candidate/1", *texts, *pages) != second
    assert vote["ballot"] == of_lines("rigc-ballot/1", "flap", first, second)[7:23]
    assert (
        read_manifest(rigc.ballot(["b/out", "a/out"], "swapped.html"))["ballot"] != vote["ballot"]
    )


def test_a_vote_is_recorded_once_unless_asked_again(vote, capsys):
    assert main(RECORD) == 0
    assert main(RECORD) == 1
    assert "FAIL  V06_NOT_ALREADY_RECORDED" in capsys.readouterr().out
    save(Path("vote.json"), vote | {"choice": "tie", "reasonCode": "unsure"})
    assert main([*RECORD, "--again"]) == 0
    first, second = ledger()
    fields = "spec seq ballot at animation choice winner reasonCode reason coverage attempt rigc"
    assert " ".join(first) == fields
    assert (first["winner"], first["reason"]) == (vote["candidates"][1]["digest"], vote["reason"])
    assert first["coverage"] == vote["candidates"]
    assert (second["seq"], second["attempt"], second["winner"]) == (2, 2, None)


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({"spec": "other", "choice": "Z"}, ["V00"]),
        ({"reason": GONE}, ["V00"]),
        ({"candidates": {}}, ["V00"]),
        ({"ballot": "0" * 16}, ["V01"]),
        ({"candidates.0.digest": "sha256:0"}, ["V02"]),
        ({"candidates.0.label": "B", "candidates.1.label": "A"}, ["V02"]),
        ({"candidates.1": 3}, ["V02"]),
        ({"choice": "C"}, ["V04"]),
        ({"reasonCode": "unsure"}, ["V05"]),
        ({"choice": "tie"}, ["V05"]),
        ({"ballot": "", "choice": "", "reasonCode": ""}, ["V01", "V04", "V05"]),
    ],
)
def test_a_tampered_vote_is_refused_by_name(vote, changes, rules):
    with pytest.raises(rigc.ValidationError) as refusal:
        rigc.record_vote(save(Path("vote.json"), edit(vote, changes)))
    assert [failure.assertion[:3] for failure in refusal.value.report.failures] == rules
    assert not LEDGER.exists()


def test_a_ballot_edited_to_match_is_refused(vote):
    for path in map(Path, ("ballot.html", "vote.json")):
        path.write_bytes(path.read_bytes().replace(vote["candidates"][0]["digest"].encode(), b"x"))
    with pytest.raises(rigc.ValidationError, match=r"recorded.\n  FAIL  V03_[^\n]*$"):
        rigc.record_vote("vote.json")


def test_a_ballot_refuses_an_invalid_or_unmatched_candidate(vote):
    other = Fish(Path("c"))
    other.build({"motion.animations.flap": GONE})
    with pytest.raises(rigc.UsageError, match='unknown animation "flap"'):
        rigc.ballot(["a/out", "c/out"], "new.html")
    other.spoil({"bones.1.parent": "none"})
    with pytest.raises(rigc.ValidationError, match="A36_BONE_PARENTS_RESOLVE"):
        rigc.ballot(["a/out", "c/out"], "new.html", animation="swim")
    assert not Path("new.html").exists()


@pytest.mark.parametrize(("cut", "votes"), [(1, 3), (2, 2), (200, 2)])
def test_a_ledger_cut_off_by_a_crash_goes_on(vote, cut, votes):
    for _ in range(2):
        rigc.record_vote("vote.json", again=True)
    whole = LEDGER.read_bytes()
    LEDGER.write_bytes(whole[:-cut])
    recorded = rigc.record_vote("vote.json", again=True)
    assert [line["seq"] for line in ledger()] == list(range(1, votes + 1))
    if votes == 2:
        assert Path("votes.jsonl.torn").read_bytes() == whole[:-cut].split(b"\n")[1] + b"\n"
        assert "cut-off line" in recorded.report.warnings[0]


@pytest.mark.parametrize("content", [b'\n{"seq": 1}\n', b'\n{"spec":\n\n', b"\nmy notes"])
def test_a_file_that_is_no_ledger_is_left_alone(vote, capsys, content):
    LEDGER.write_bytes(content)
    assert main(RECORD) == 2
    assert "votes.jsonl: line 2" in capsys.readouterr().err
    assert LEDGER.read_bytes() == content


def test_two_writers_at_once(vote):
    script = (
        "from rigc import record_vote; print(flush=True); input()\n"
        "for _ in range(15): record_vote('vote.json', again=True)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(2)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0]
    assert [(line["seq"], line["attempt"]) for line in ledger()] == [(n, n) for n in range(1, 31)]


def test_a_vote_left_in_downloads_is_found(vote, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "Downloads").mkdir()
    Path("vote.json").rename(tmp_path / "Downloads/vote.json")
    assert main(["vote", "--record", "vote.json"]) == 0
