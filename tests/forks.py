"""`doit` and its workers as forks of this process: real processes, without the cost of imports."""

import gc
import importlib
import os
import signal
import sys
import traceback
from functools import cache
from types import SimpleNamespace


class Fork:
    """As much of a Popen as the graph and the tests use."""

    def __init__(self, main, cwd, env, start_new_session=False, preexec_fn=None, text=False):
        child_in, to_child = os.pipe()
        from_child, child_out = os.pipe()
        self.returncode = None
        self.pid = os.fork()
        if not self.pid:
            status = 1
            try:
                os.dup2(child_in, 0)
                for descriptor in (1, 2) if text else (1,):
                    os.dup2(child_out, descriptor)
                os.closerange(3, 256)
                sys.stdout = os.fdopen(1, "w", closefd=False)
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                gc.enable()
                os.chdir(cwd)
                os.environ.update(env)
                for prepare in filter(None, [start_new_session and os.setsid, preexec_fn]):
                    prepare()
                status = main()
                sys.stdout.flush()
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(status)
        os.close(child_in)
        os.close(child_out)
        self.stdin = os.fdopen(to_child, "wb")
        self.stdout = os.fdopen(from_child, "r" if text else "rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wait()

    def communicate(self):
        return self.stdout.read(), None

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)

    def wait(self):
        self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def fork_doit(arguments, cwd, environment, **options):
    """Start `doit` in a project. Call `warm_up` first."""

    def main():
        from doit.doit_cmd import DoitMain

        sys.argv = ["doit", *arguments]
        return DoitMain().run(list(arguments)) or 0

    return Fork(main, cwd, environment, text=True, **options)


@cache
def warm_up(actions):
    """Do once what each `doit` would do before it reads its project, and make workers forks."""
    from doit import plugin
    from doit.doit_cmd import DoitMain
    from foundrig.bodies import BUILT_IN
    from foundrig.graph import code, libraries, loader, planning, worker, workers  # noqa: F401
    from foundrig.settings.model import Model
    from foundrig.settings.plans import read_plan

    for stage in planning.STAGES:
        importlib.import_module(f"foundrig.steps.{stage}")
    models = [Model]
    for model in models:  # grows as it goes
        model.model_rebuild()
        models += model.__subclasses__()
    for body in BUILT_IN:
        read_plan(body)
    plugin.entry_points = cache(plugin.entry_points)  # it reads every installed distribution
    DoitMain().get_cmds()
    for kind in ("LOADER", "BACKEND", "REPORTER"):
        plugin.PluginDict().add_plugins({}, kind)
    for action in actions:
        importlib.import_module(code.action_module(action))
        code.code_digest(action)
        libraries.library_versions(action)

    def popen(_, cwd, env, start_new_session, **pipes):
        return Fork(worker.serve, cwd, {}, start_new_session)

    workers.subprocess = SimpleNamespace(Popen=popen, PIPE=None)
    gc.freeze()  # or each fork copies every page that a collection touches
