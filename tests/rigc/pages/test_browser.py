"""The pages in Chromium, with the official player. No request leaves the machine."""

import base64
import shlex
import shutil

import numpy as np
import pytest
from PIL import Image

import rigc
from rigc.cli import main
from rigc.pages.page import PLAYER_URL
from rigc.render.frames import render
from tests.rigc.fish import GONE, Fish, load, save

MARKUP = "</script><img src=x onerror=window.ran=1>é犬"
# `render` rounds its box to whole pixels, so the player is put on that same grid.
SNAPSHOT = """([time, grid]) => {
  const [player] = rigcPlayers;
  const [width, height] = [grid.pixelWidth / grid.scale, grid.pixelHeight / grid.scale];
  const pads = { padLeft: 0, padRight: 0, padTop: 0, padBottom: 0 };
  player.currentViewport = { x: grid.x, y: grid.y + grid.height - height, width, height, ...pads };
  player.pause();
  player.skeleton.setupPose();
  player.animationState.getTrack(0).trackTime = time;
  player.animationState.apply(player.skeleton);
  player.skeleton.updateWorldTransform(spine.Physics.none);
  player.drawFrame(false);
  return player.canvas.toDataURL().split(",")[1];
}"""


@pytest.fixture
def player(spine_packages):
    return spine_packages / "spine-player"


@pytest.fixture
def visit(browser):
    """Open a file. The network is down, or answers for the CDN from a folder."""
    context = browser.new_context()

    def open_page(path, size=(640, 480), cdn=None):
        def answer(route):
            page.asked.append(url := route.request.url)
            if cdn and url.startswith(PLAYER_URL):
                route.fulfill(path=cdn / "dist" / url.removeprefix(PLAYER_URL + "/"))
            else:
                route.abort()

        page = context.new_page()
        page.asked = []
        page.route(lambda url: url.startswith("http"), answer)
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        page.goto(path.as_uri())
        page.wait_for_selector("body:not([data-state=loading])", timeout=90_000)
        return page

    yield open_page
    context.close()


def mean_gap(ours, theirs):
    """Return the mean difference, in 0..255, over the pixels that either picture draws."""
    ours, theirs = (np.asarray(Image.open(f).convert("RGB"), dtype=int) for f in (ours, theirs))
    drawn = (ours != 232).any(axis=2) | (theirs != 232).any(axis=2)
    return np.abs(ours - theirs)[drawn].mean()


def test_a_preview_plays_and_matches_render(visit, player, tmp_path):
    fish = Fish(tmp_path)
    shutil.move(tmp_path / "art/fin.png", tmp_path / "art/nageoire é 鰭.png")
    fish.build(
        {
            "rig.skins.default.fin.fin.image": "nageoire é 鰭.png",
            "rig.slots.3.dark": "203040",
            "rig.slots.4.blend": "multiply",
            "rig.slots.5.blend": "additive",
        }
    )
    grid = render(fish.out, tmp_path, animation="swim", long_side=400)["viewport"]
    preview = rigc.preview(fish.out, tmp_path, animation="swim", player=player)
    page = visit(preview, (grid["pixelWidth"], grid["pixelHeight"]))
    page.wait_for_function("rigcPlayers[0].animationState.getTrack(0).trackTime > 0")
    framing = page.evaluate("rigcPlayers[0].viewport")
    assert framing == pytest.approx({key: grid[key] for key in framing}, abs=0.01)
    shot = tmp_path / "shot.png"
    shot.write_bytes(base64.b64decode(page.evaluate(SNAPSHOT, [5 / 12, grid])))
    gaps = [mean_gap(tmp_path / f"swim/f000{frame}.png", shot) for frame in (5, 6)]
    assert gaps[0] < 1 < 5 < gaps[1] and page.asked == []


def test_the_player_comes_from_the_cdn_or_the_page_says_how_to_mend_it(visit, player, tmp_path):
    fish = Fish(tmp_path)
    fish.build({"motion.animations": {}})
    preview = rigc.preview(fish.out, tmp_path)
    assert visit(preview, cdn=player).get_attribute("body", "data-state") == "playing"
    notice = visit(preview).inner_text("#notice")
    assert "network" in notice and "--player" in notice
    assert visit(rigc.ballot([fish.out] * 2, tmp_path)).is_disabled("text=Save vote")


def test_a_ballot_is_voted_on_saved_and_recorded(visit, player, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, length in (("secret-one", 10), ("secret-two", 20)):
        fish = Fish(tmp_path / name)
        flap = fish.specs["motion"]["animations"]["flap"]
        fish.build({"motion.animations": {MARKUP: flap}, "rig.bones.2.scaleX": length / 10})
    ballot = rigc.ballot(["secret-one/out", "secret-two/out"], tmp_path, player=player)
    page = visit(ballot)
    assert page.locator("canvas").count() == 2 and page.locator("main").inner_text().split() == [
        "A",
        "B",
    ]
    assert "secret" not in page.inner_text("html") + page.title()
    first, second = page.evaluate("rigcPlayers.map((player) => player.currentViewport)")
    assert first == second

    page.check("[name=choice][value=tie]")
    page.check("[name=reasonCode][value=unsure]")
    page.check("[name=choice][value=B]")
    assert not page.evaluate("document.forms[0].checkValidity()")
    page.check("[name=reasonCode][value=preferred]")
    page.fill("textarea", MARKUP)
    with page.expect_download() as saving:
        page.click("text=Save vote")
    vote = tmp_path / saving.value.suggested_filename
    saving.value.save_as(vote)
    assert vote.name == f"vote-{load(vote)['ballot']}.json" and not page.evaluate("window.ran")

    command = shlex.split(page.text_content("#saved").partition("with: rigc ")[2])
    assert command == [
        *("vote", "--record", vote.name),
        *("--ballot", str(ballot), "--ledger", str(tmp_path / "votes.jsonl")),
    ]
    page.check("[name=choice][value=A]")
    assert "Saved" not in page.text_content("#saved")

    tampered = save(tmp_path / "tampered.json", load(vote) | {"choice": "C"})
    assert [main(["vote", "--record", str(path)]) for path in (tampered, vote, vote)] == [1, 0, 1]
    printed = capsys.readouterr().out
    assert "FAIL  V04_CHOICE_IS_ON_THE_BALLOT" in printed and "FAIL  V06_NOT_ALREADY" in printed
    assert "the winner, B, is secret-two" in printed
    line = load("votes.jsonl")
    assert (line["choice"], line["reason"], line["animation"]) == ("B", MARKUP, MARKUP)


def test_names_stay_text_in_the_players_menu_and_errors(visit, player, tmp_path):
    fish = Fish(tmp_path)
    fish.build({"motion.animations": {"a": {"duration": 0, "tracks": []}}})
    fish.spoil({"animations": {MARKUP: {}, "b": {}}})
    page = visit(rigc.preview(fish.out, tmp_path, player=player))
    page.dispatch_event(".spine-player-button-icon-animations", "click")
    assert MARKUP in page.text_content(".spine-player-popup")
    page.evaluate("(name) => { try { rigcPlayers[0].showError(name) } catch {} }", MARKUP)
    assert MARKUP in page.inner_text("#notice")
    assert page.locator("img[src=x]").count() == 0


def test_a_page_with_nothing_to_draw_says_so(visit, player, tmp_path):
    fish = Fish(tmp_path)
    fish.build({"motion.animations": {}})
    fish.spoil({"skins": [], "slots": GONE})
    assert "no region or mesh" in visit(rigc.preview(fish.out, tmp_path, player=player)).inner_text(
        "#notice"
    )


def test_a_skeleton_that_cannot_play_gets_no_page(tmp_path):
    fish = Fish(tmp_path)
    fish.build()
    (tmp_path / "art/fin.png").unlink()
    with pytest.raises(rigc.ValidationError, match="A17_ATLAS_PAGE_FILES_EXIST"):
        rigc.preview(fish.out, tmp_path)
