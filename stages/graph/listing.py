"""`doit list`, `info` and `help`: every step, under its stage."""

from collections.abc import Iterator
from typing import Any

from .build import Build
from .selection import EVERYTHING

DESCRIPTIONS = {
    "probe": "Count and measure each source's frames",
    "decode": "Decode the frames that are needed",
    "grid": "Draw a frame with pixel coordinates, to read a prompt from",
    "polygons": "Split each file of outlines by frame",
    "track": "Follow each subject with SAM",
    "mask": "Cut the subject out of each frame",
    "layers": "Split each frame into whole layers",
    "mesh": "Triangulate each mask",
    "handles": "Find the head, spine, tail and limbs",
    "limbs": "Follow each limb from frame to frame",
    "weights": "Solve bounded biharmonic weights",
    "heat": "Draw each frame's heat maps",
    "puppet": "Reduce each rig to a game's budget",
    "choose": "Pick the frame that each fit is rigged from",
    "overlay": "Draw each fit over its footage",
    "views": "Emit the views that one skeleton has no room for",
    "cast": "Gather each actor's views and clips",
    "lettering": "Check that the font can draw the titles",
    "backdrop": "Decode the film's backdrop",
    "fit": "Capture the subject's own motion",
    "spine": "Emit each subject's Spine skeleton",
    "validate": "Check the emitted skeletons",
    "preview": "Write a page that plays a subject in the Spine web player",
    "clips": "Draw each animation",
    "review": "Play each subject's clips, and ring what a viewer would notice",
    "scenery": "Make the film's surfaces",
    "card": "Draw the film's end card",
    "perform": "Turn the score into skeletons",
    "cue": "List what each segment of the film draws",
    "render": "Draw and encode each segment",
    "footfalls": "Time the actors' steps for the soundtrack",
    "sound": "Make the soundtrack",
    "film": "Join the film and measure it; still:12.5 draws one moment",
    "measure": "Measure each frame's rig",
    "proof": "Write the figures, the heat maps and the proof page",
}
OTHER_TASKS = {
    EVERYTHING: "Build everything (the default)",
    "frame": "Mask, mesh, handles, weights and heat map of one frame: frame:dog:f010",
    "why": "Say which input, setting or code made a task stale: why TASK",
}


def listed_tasks(build: Build, with_status: bool) -> Iterator[dict[str, Any]]:
    nodes = build.plan.nodes.values()
    pending = build.pending(build.plan.needed(nodes)) if with_status else {}
    for name, description in OTHER_TASKS.items():
        yield {"basename": name, "actions": None, "doc": description}
    for stage in dict.fromkeys(node.name.partition(":")[0] for node in nodes if ":" in node.name):
        yield {"basename": stage, "name": None, "doc": DESCRIPTIONS.get(stage)}
    for node in nodes:
        stage, _, rest = node.name.partition(":")
        naming = {"name": rest} if rest else {"doc": DESCRIPTIONS.get(stage)}
        yield {
            "basename": stage,
            "actions": None,
            "targets": node.outputs,
            "uptodate": [node not in pending],
            **naming,
        }
