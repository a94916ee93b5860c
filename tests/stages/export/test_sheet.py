"""The target `sheet` and `outputs.sheet`, as Phaser and PixiJS draw them."""

import json

import numpy as np
import pytest
from foundrig.clips import sprites
from foundrig.clips.shot import Shot, scale_for
from foundrig.export import sheet
from foundrig.plumbing.errors import InputError

from rigc.raster import Textures
from rigc.runtime import load_skeleton
from tests.oracle.engines import example, on_grey, picture, run_module

SIZE, FPS, GROUND = 100, 4, (320, 300)

# Each runs after the manual's example, and draws every frame of some clips on the ground point.
PIXI = """
app.ticker.stop();
app.renderer.background.color = 0x808080;
function frames(sprite) {
  app.stage.removeChildren();
  app.stage.addChild(sprite).position.set(320, 300);
  return sprite.textures.map((_, index) => {
    sprite.gotoAndStop(index);
    app.render();
    return app.canvas.toDataURL();
  });
}
const paged = await Assets.load("paged/pixi.json");
done({
  rate: dog.animationSpeed * 60,
  walk: frames(dog),
  lie_down: frames(AnimatedSprite.fromFrames(data.animations.lie_down)),
  single: frames(new AnimatedSprite((await Assets.load("single/sheet.json")).animations.walk)),
  paged: frames(AnimatedSprite.fromFrames(paged.data.animations.walk)),
});
"""
PHASER = """
const until = async (ready) => { while (!ready()) await new Promise((go) => setTimeout(go, 20)); };
await until(() => game.scene.scenes[0]?.dog);
const scene = game.scene.scenes[0], dog = scene.dog, rate = dog.anims.currentAnim.frameRate;
scene.load.atlas("single", "single/sheet.png", "single/sheet.json");
scene.load.multiatlas("paged", "paged/sheet.json", "paged");
await new Promise((go) => scene.load.once("complete", go).start());
game.loop.stop();
scene.cameras.main.setBackgroundColor(0x808080);
function frames(each) {
  return each.map(([key, name]) => {
    dog.stop().setTexture(key, name).setPosition(320, 300);
    game.step(0, 0);
    return game.canvas.toDataURL();
  });
}
const clip = (key) => scene.anims.get(key).frames.map((f) => [f.textureKey, f.textureFrame]);
const whole = (key) => scene.textures.get(key).getFrameNames().map((name) => [key, name]);
done({
  rate,
  walk: frames(clip("dog/walk")),
  lie_down: frames(clip("dog/lie_down")),
  single: frames(whole("single")),
  paged: frames(whole("paged")),
});
"""


def shot_of(emitted, name):
    skeleton, clip = load_skeleton(emitted.folder), emitted.index["clips"][name]
    textures, scale = Textures(emitted.folder / "skeleton.atlas"), scale_for(skeleton, SIZE)
    return Shot(skeleton, textures, name, clip["loop"], False, FPS, scale)


@pytest.fixture(scope="module")
def folder(emitted, tmp_path_factory):
    folder, walk = tmp_path_factory.mktemp("export"), shot_of(emitted, "walk")
    (folder / "sheet").mkdir()
    assert sprites.write_sheet(folder / "single", walk, 10) == 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sheet, "PAGE", 200)
        patch.setattr(sprites, "MAX_SHEET", 160)
        assert sprites.write_sheet(folder / "paged", walk, 10) > 1
        (warning,) = sheet.write_atlas_of_clips(folder / "sheet", emitted, "dog", SIZE, FPS)
    assert "green" in warning and (folder / "sheet/sheet_2.png").exists()
    return folder


@pytest.mark.parametrize(
    ("engine", "probe"), [("PixiJS", PIXI), ("Phaser", PHASER)], ids=["pixi", "phaser"]
)
def test_every_frame_stands_on_the_ground_point(
    emitted, folder, browser, spine_packages, engine, probe
):
    drawn = run_module(browser, folder, example(engine) + probe)
    assert drawn.pop("rate") == pytest.approx(1 / shot_of(emitted, "walk").frame_seconds, abs=1e-3)
    for name, pictures in drawn.items():
        shot = shot_of(emitted, name if name in emitted.index["clips"] else "walk")
        left, top = (GROUND - shot.to_pixels[:, 2]).astype(int)
        for frame, shown in zip(shot.frames(), map(picture, pictures), strict=True):
            wanted = np.zeros_like(shown)
            wanted[top : top + frame.shape[0], left : left + frame.shape[1]] = frame
            assert np.abs(on_grey(shown) - on_grey(wanted)).max() < 4, name


def test_without_a_size_all_clips_share_one_page_and_one_anchor(emitted, tmp_path, monkeypatch):
    monkeypatch.setattr(sheet, "PAGE", 768)
    sheet.write_atlas_of_clips(tmp_path, emitted, "dog", None, 3)
    index = json.loads((tmp_path / "sheet.json").read_bytes())
    assert {file.name for file in tmp_path.iterdir()} == {"sheet.json", "sheet.png"}
    assert list(index["animations"]) == list(emitted.index["clips"])
    assert len({str((f["anchor"], f["sourceSize"])) for f in index["frames"].values()}) == 1
    assert len(index["meta"]["clips"]["walk"]["events"]) == 4
    with pytest.raises(InputError, match="Lower size or fps"):
        sheet.write_atlas_of_clips(tmp_path, emitted, "dog", 2048, 3)
