// Plays a skeleton in an older runtime. Reads one job; writes, for each animation and each time
// that is asked for, the meshes on show in draw order.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { runInThisContext } from "node:vm";

const require = createRequire(import.meta.url);

function loadOfficial(job, atlasText) {
  const bundle = require.resolve(`spine-core-${job.version}/dist/iife/spine-core.js`);
  const spine = runInThisContext(`${readFileSync(bundle, "utf8")}\nspine`);
  const atlas = new spine.TextureAtlas(atlasText);
  for (const page of atlas.pages) {
    page.setTexture({ getImage: () => page, setFilters() {}, setWraps() {} });
  }
  return { spine, atlas };
}

function loadPixi(atlasText) {
  const { BaseTexture } = require("@pixi/core");
  const { TextureAtlas, settings } = require("@pixi-spine/base");
  const [, width, height] = /size: (\d+),(\d+)/.exec(atlasText).map(Number);
  const page = new BaseTexture(null, { width, height });
  const atlas = new TextureAtlas(atlasText, (_, done) => done(page));
  const spine = require("@pixi-spine/runtime-3.8");
  settings.yDown = false;
  return { spine, atlas };
}

function describe(spine, slot) {
  const mesh = slot.getAttachment();
  if (!(mesh instanceof spine.MeshAttachment)) return [];
  const vertices = [];
  mesh.computeWorldVertices(slot, 0, mesh.worldVerticesLength, vertices, 0, 2);
  const { r, g, b, a } = slot.color;
  const { x, y, width, height } = mesh.region;
  return [{ name: mesh.name, vertices, colour: [r, g, b, a], region: [x, y, width, height] }];
}

function play(spine, data, skin, name, { times, loop, kept }) {
  const skeleton = new spine.Skeleton(data);
  if (skin) skeleton.setSkinByName(skin);
  const animation = data.findAnimation(name);
  const wanted = new Set(kept);
  const frames = times.flatMap((time, i) => {
    skeleton.setToSetupPose();
    animation.apply(skeleton, -1, time, loop, [], 1, 0, 0); // over the setup pose, mixing in
    if (i) skeleton.update?.(time - times[i - 1]);
    skeleton.updateWorldTransform(i ? spine.Physics?.update : spine.Physics?.reset);
    return wanted.has(i) ? [skeleton.drawOrder.flatMap((slot) => describe(spine, slot))] : [];
  });
  const events = animation.timelines.flatMap((timeline) => timeline.events ?? []);
  return { frames, duration: animation.duration, events: events.map((event) => event.data.name) };
}

const job = JSON.parse(readFileSync(0, "utf8"));
const atlasText = readFileSync(job.atlas, "utf8");
const { spine, atlas } = job.version === "3.8" ? loadPixi(atlasText) : loadOfficial(job, atlasText);
const reader = new spine.SkeletonJson(new spine.AtlasAttachmentLoader(atlas));
const data = reader.readSkeletonData(JSON.parse(readFileSync(job.skeleton, "utf8")));
const clips = Object.entries(job.clips).map(([name, clip]) => [
  name,
  play(spine, data, job.skin, name, clip),
]);
const ik = data.ikConstraints.map((constraint) => constraint.name);
process.stdout.write(JSON.stringify({ ik, clips: Object.fromEntries(clips) }));
