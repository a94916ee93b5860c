// Plays skeletons in spine-core. Reads a JSON list of jobs; writes, for each job and animation,
// one list per time of the regions and meshes on show, in draw order.
import { readFileSync } from "node:fs";
import * as spine from "@esotericsoftware/spine-core";

const channels = (colour) => [colour.r, colour.g, colour.b, colour.a];

function describe(skeleton, slot) {
  const pose = slot.appliedPose;
  const attachment = pose.attachment;
  const vertices = [];
  if (!slot.bone.active) return [];
  if (attachment instanceof spine.RegionAttachment) {
    attachment.computeWorldVertices(slot, attachment.getOffsets(pose), vertices, 0, 2);
  } else if (attachment instanceof spine.MeshAttachment) {
    const count = attachment.worldVerticesLength;
    attachment.computeWorldVertices(skeleton, slot, 0, count, vertices, 0, 2);
  } else {
    return [];
  }
  const image = attachment.sequence.resolveIndex(pose);
  const tint = channels(attachment.color);
  return [{
    slot: slot.data.name,
    vertices,
    uvs: Array.from(attachment.sequence.getUVs(image)),
    // @ts-expect-error: these regions come from an atlas, so they have pages
    page: attachment.sequence.regions[image].page.name,
    colour: channels(pose.color).map((value, i) => value * tint[i]),
    dark: pose.darkColor && channels(pose.darkColor).slice(0, 3),
  }];
}

function play(data, job, name, times) {
  const skeleton = new spine.Skeleton(data);
  if (job.skin) skeleton.setSkin(job.skin);
  const animation = data.findAnimation(name);
  return times.map((time, i) => {
    const last = i ? times[i - 1] : -1;
    skeleton.setupPose();
    animation.apply(skeleton, last, time, false, null, 1, spine.MixFrom.setup, false, false, false);
    if (i) skeleton.update(time - last);
    const stepped = i ? spine.Physics.update : spine.Physics.reset;
    skeleton.updateWorldTransform(job.physics ? stepped : spine.Physics.none);
    return skeleton.drawOrder.appliedPose.flatMap((slot) => describe(skeleton, slot));
  });
}

function run(job) {
  const atlas = new spine.TextureAtlas(readFileSync(job.atlas, "utf8"));
  const reader = new spine.SkeletonJson(new spine.AtlasAttachmentLoader(atlas));
  const data = reader.readSkeletonData(readFileSync(job.skeleton, "utf8"));
  const entries = Object.entries(job.times);
  return Object.fromEntries(entries.map(([name, times]) => [name, play(data, job, name, times)]));
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(run)));
