"""`doit clean`, `forget`, `ignore` and `reset-dep`: doit's for the user's tasks, ours for steps."""

from dataclasses import replace

from ..plumbing.errors import InputError
from .build import Build
from .command import Command
from .selection import EVERYTHING, Demand, choose, named_by, project_path


def clean(command: Command) -> int:
    options, own = command.options, command.own
    mine, ours = _sort(command, everything=options["cleanall"])
    named = bool(options["pos_args"])
    if not named and EVERYTHING not in ours:
        ours.append(EVERYTHING)
    names = _recorded(command, mine, ours, with_needs=options["cleandep"])
    if mine:
        follow = options["cleandep"] or not named
        command.delegate(own.with_references(), mine, pos_args=mine, cleandep=follow)
    if names is not None:
        build = command.build
        count = sum(len(build.receipts[name].outputs) for name in names)
        print(f"{'Would remove' if options['dryrun'] else 'Removing'} {count} built files.")
        if not options["dryrun"]:
            build.outputs.discard(names)
    return 0


def forget(command: Command) -> int:
    """A forgotten step is stale, but its receipt still shows which files are the build's."""
    options, bare = command.options, command.doit.sel_default_tasks
    if bare and options["forget_disable_default"] and not options["forget_all"]:
        return command.delegate([], [])
    everything = options["forget_all"] or command.doit.sel_tasks is None
    mine, ours = _sort(command, everything)
    names = _recorded(command, mine, ours, with_needs=options["forget_sub"])
    if mine:
        command.delegate(command.own.with_references(), mine, forget_disable_default=False)
    for name in names or ():
        receipts = command.build.receipts
        receipts.record(replace(receipts[name], forgotten=True))
        print(f"forgetting {name}")
    return 0


def only_own(command: Command) -> int:
    for word in command.options["pos_args"]:
        if not command.own.claims(word):
            raise InputError(
                f'`doit {command.doit.name}` is for tasks of your own, and "{word}" is not one. '
                "A step's receipt alone says whether it runs: see `doit why TASK`"
            )
    return command.delegate(command.own.tasks.values(), command.options["pos_args"])


def _sort(command: Command, everything: bool) -> tuple[list[str], list[str]]:
    """The user's tasks that the command line names, and the other words."""
    own = command.own
    if everything:
        return list(own.tasks), [EVERYTHING]
    mine = [own.name_of(word) for word in command.words if own.claims(word)]
    return mine, [word for word in command.words if not own.claims(word)]


def _recorded(
    command: Command, mine: list[str], words: list[str], with_needs: bool
) -> list[str] | None:
    """The steps with receipts that are meant. None if the command is not about steps."""
    needs = command.own.demand(command.own.closure(mine)) if with_needs else Demand()
    if not words and not needs:
        return None
    build = command.build
    if EVERYTHING in words:
        return list(build.receipts)
    names = [name for word in words for name in _named(build, word)]
    if with_needs:
        plan = build.make_plan((*words, *needs.words))
        goals = choose(plan, replace(needs, words=(*words, *needs.words))).goals
        names += [node.name for node in plan.needed(goals)]
    return [name for name in dict.fromkeys(names) if name in build.receipts]


def _named(build: Build, word: str) -> list[str]:
    """Receipts are asked first, so that this works even when pipeline.yaml does not."""
    if names := named_by(word, build.receipts) or list(build.receipts.claims(project_path(word))):
        return names
    return [node.name for node in choose(build.make_plan((word,)), Demand((word,))).goals]
