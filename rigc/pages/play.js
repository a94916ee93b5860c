// biome-ignore lint/suspicious/noRedundantUseStrict: a page inlines this as a classic script
"use strict";

// These three make the picture that of `rigc render`.
const BACKGROUND = "#e8e8e8ff";
const PADDING = 0.04;
const FRAMING_FPS = 60;
const MAX_FRAMING_SAMPLES = 1200;

const NO_PLAYER = `The Spine Web Player could not be loaded, so nothing can be shown.
It comes over the network: connect and reload. Or make a page that needs no network:

  npm install @esotericsoftware/spine-player@4.3

then run the same rigc command with --player node_modules/@esotericsoftware/spine-player`;

const readJson = (id) => JSON.parse(document.getElementById(id).textContent);

function report(state, message) {
  document.body.dataset.state = state;
  const notice = document.getElementById("notice");
  notice.textContent = message;
  notice.hidden = !message;
}

// The player reads a data URI as Latin-1, which garbles names.
function utf8Downloader() {
  const downloader = new spine.Downloader();
  downloader.dataUriToString = (uri) => {
    const bytes = atob(uri.slice(uri.indexOf(",") + 1));
    return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  };
  return downloader;
}

function load(stage, assets, animation, controls) {
  return new Promise((resolve, reject) => {
    // The player writes its errors as HTML, and they quote the skeleton's names.
    // @ts-expect-error: the player's types call showError private
    class Player extends spine.SpinePlayer {
      showError(message, error) {
        report("failed", `The player stopped. ${message}`);
        reject(new Error(message));
        // @ts-expect-error: likewise
        super.showError("The player stopped.", error);
      }
    }
    const files = [["skeleton.json", assets.skeleton], ["skeleton.atlas", assets.atlas]];
    new Player(stage, {
      skeleton: "skeleton.json",
      atlas: "skeleton.atlas",
      rawDataURIs: Object.fromEntries([...files, ...assets.pages]),
      downloader: utf8Downloader(),
      animation: animation ?? undefined,
      showControls: controls,
      showLoading: false,
      backgroundColor: BACKGROUND,
      mipmaps: false, // With them on, the player magnifies without filtering.
      preserveDrawingBuffer: true,
      viewport: { x: 0, y: 0, width: 1, height: 1, transitionTime: 0 },
      success: resolve,
    });
  });
}

// Grows a box around all that a skeleton draws in these animations; null is the setup pose.
function enclose(box, data, skin, animations) {
  const corner = new spine.Vector2();
  const size = new spine.Vector2();
  for (const animation of animations) {
    const skeleton = new spine.Skeleton(data);
    if (skin) skeleton.setSkin(skin);
    skeleton.setupPose();
    const state = new spine.AnimationState(new spine.AnimationStateData(data));
    if (animation) state.setAnimation(0, animation, false);
    const duration = animation?.duration ?? 0;
    const step = Math.max(1 / FRAMING_FPS, duration / MAX_FRAMING_SAMPLES);
    for (let sample = 0; sample <= Math.round(duration / step); sample++) {
      state.update(sample ? step : 0);
      skeleton.update(sample ? step : 0);
      state.apply(skeleton);
      skeleton.updateWorldTransform(sample ? spine.Physics.update : spine.Physics.reset);
      skeleton.getBounds(corner, size);
      if (!Number.isFinite(corner.x + corner.y + size.x + size.y)) continue;
      box.left = Math.min(box.left, corner.x);
      box.bottom = Math.min(box.bottom, corner.y);
      box.right = Math.max(box.right, corner.x + size.x);
      box.top = Math.max(box.top, corner.y + size.y);
    }
  }
}

// A rig that keeps all its art in named skins starts in the first of them.
function dress(player) {
  const { skeleton } = player;
  const skin = skeleton.data.skins.find((each) => each.getAttachments().length);
  if (!skin || skin === skeleton.data.defaultSkin) return;
  skeleton.setSkin(skin);
  skeleton.setupPose();
  skeleton.updateWorldTransform(spine.Physics.reset);
}

// One viewport for all panes, so that a difference in size or place shows.
function sharedViewport(players, only) {
  const box = { left: Infinity, bottom: Infinity, right: -Infinity, top: -Infinity };
  for (const { skeleton } of players) {
    const shown = skeleton.data.animations.filter(({ name }) => only === null || name === only);
    enclose(box, skeleton.data, skeleton.skin, shown.length ? shown : [null]);
  }
  const [width, height] = [box.right - box.left, box.top - box.bottom];
  if (!(width > 0 && height > 0)) throw new Error("It has no region or mesh to show.");
  const pad = PADDING * Math.max(width, height);
  const pads = { padLeft: pad, padRight: pad, padTop: pad, padBottom: pad };
  return { x: box.left, y: box.bottom, width, height, ...pads };
}

// Starts every pane together, and says whether they play. They are left in `rigcPlayers`.
// biome-ignore lint/correctness/noUnusedVariables: each page's own script calls it
async function playAll({ controls }) {
  if (typeof spine === "undefined" || !spine.SpinePlayer) {
    report("failed", NO_PLAYER);
    return false;
  }
  const { animation, candidates } = readJson("rigc-assets");
  const stages = document.querySelectorAll(".stage");
  try {
    const players = await Promise.all(
      candidates.map((assets, pane) => load(stages[pane], assets, animation, controls)),
    );
    players.forEach(dress);
    const viewport = sharedViewport(players, controls ? null : animation);
    for (const player of players) {
      Object.assign(player.config.viewport, viewport);
      const track = player.animationState.getTrack(0);
      player.setViewport(track.animation);
      track.trackTime = player.playTime = 0;
    }
    window.rigcPlayers = players;
  } catch (error) {
    report("failed", `The player stopped. ${error.message}`);
    return false;
  }
  report("playing", "");
  return true;
}
