"""`doit list`, `info` and `help`: every step, under its stage."""

import sys
from collections.abc import Iterator
from typing import Any

from doit.loader import generate_tasks
from doit.task import Task

from .command import Command
from .selection import EVERYTHING, Demand, choose
from .why import explain

DESCRIPTIONS = {
    "probe": "Count and measure each source's frames",
    "decode": "Decode the frames that are needed",
    "grid": "Draw a frame with pixel coordinates, to read a prompt from",
    "polygons": "Split each file of outlines by frame",
    "track": "Follow each subject with SAM",
    "mask": "Cut the subject out of each frame",
    "layers": "Split each frame into whole layers",
    "mesh": "Triangulate each layer",
    "model": "Fetch the joint model",
    "joints": "Find the head, spine, tail and limbs",
    "handles": "Join the joints with handles, under the names that limbs settled",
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
    "preview": "Write a page that plays a subject's clips, offline",
    "clips": "Draw each animation",
    "export": "Write each subject for the engines in its export.targets",
    "review": "Play each subject's clips, and ring what a viewer would notice",
    "plate": "Take the subject and its shadow out of a frame: plate:dog:f010",
    "place": "Find the floor of each backdrop that follows the camera",
    "scenery": "Make the film's surfaces",
    "shot": "Make the surfaces and decode the videos that a shot has for its own",
    "card": "Draw the film's end card",
    "perform": "Turn the score into skeletons",
    "cue": "List what each segment of the film draws",
    "render": "Draw and encode each segment",
    "alpha": "Draw the staged film with alpha, as film.alpha asks",
    "footfalls": "Time the actors' steps for the soundtrack",
    "sound": "Make the soundtrack",
    "film": "Join the film and measure it; still:12.5 draws one moment",
    "measure": "Measure each frame's rig",
    "proof": "Write the figures, the heat maps and the proof page",
}
OTHER_TASKS = {
    EVERYTHING: "Build everything (the default)",
    "frame": "The whole rig of one frame, and its heat map: frame:dog:f010",
    "why": "Say which input, setting or code made a task stale: why TASK",
}


def list_tasks(command: Command) -> int:
    status = command.delegate(all_tasks(command), None)
    for message in dict.fromkeys(str(problem.error) for problem in command.build.plan.problems):
        print(f"Warning: {message}", file=sys.stderr)
    return status


def help_on_task(command: Command) -> int:
    own = command.own.claims(command.words[0])
    return command.delegate(command.own.tasks.values() if own else all_tasks(command), None)


def info(command: Command) -> int:
    """For steps, what doit shows for a task, with the receipts' reasons. 1 if any is stale."""
    words, own = command.options["pos_args"], command.own
    if len(words) != 1 or words[0] in own.tasks:
        return command.delegate(own.with_references(), None)
    word, build = words[0], command.build
    plan = build.make_plan((word,))
    choice = choose(plan, Demand((word,)))
    needed = plan.needed(choice.goals)
    stale = not command.options["hide_status"] and bool(choice.problems or build.pending(needed))
    print(f"\n{word}\n\n{(DESCRIPTIONS | OTHER_TASKS).get(word.partition(':')[0], '')}")
    if not command.options["hide_status"]:
        print(f"\n{'status':11}: {'run' if stale else 'up-to-date'}")
        print(*(f" {line}" for line in explain(build, word)), sep="\n")
    lists = {
        "file_dep": [path for node in choice.goals for path in node.inputs],
        "task_dep": [other.name for node in choice.goals for other in needed[node]],
        "targets": [path for node in choice.goals for path in node.outputs],
    }
    for key, values in lists.items():
        if values:
            print(f"\n{key:11}: ", *(f" - {value}" for value in dict.fromkeys(values)), sep="\n")
    return int(stale)


def all_tasks(command: Command) -> list[Task]:
    """The user's tasks and ours, to be shown but not run. Where names clash, the user's wins."""
    ours = generate_tasks("foundrig", _listed(command))
    return list(({task.name: task for task in ours} | command.own.tasks).values())


def _listed(command: Command) -> Iterator[dict[str, Any]]:
    plan, with_status = command.build.make_plan(), command.options.get("status")
    nodes = plan.nodes.values()
    pending = command.build.pending(plan.needed(nodes)) if with_status else {}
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
            "file_dep": [] if with_status else node.inputs,  # doit would judge by them
            "targets": node.outputs,
            "uptodate": [node not in pending],
            **naming,
        }
