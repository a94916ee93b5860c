"""`doit` and its workers as forks of this process: real processes, without the cost of imports."""

import gc
import importlib
import os
import signal
import sys
import traceback
from functools import cache
from types import SimpleNamespace

from tests.stages.graph.toys import Toy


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


class ForkedToy(Toy):
    def start(self, *arguments, **options):
        doit = _warm_up()
        return Fork(
            lambda: doit().run(list(arguments)), self.root, self.environment, text=True, **options
        )


@cache
def _warm_up():
    from doit import plugin
    from doit.doit_cmd import DoitMain
    from foundrig.graph import code, libraries, loader, worker, workers  # noqa: F401
    from foundrig.pipeline.settings import Pipeline
    from foundrig.settings.model import Model

    for stage in ("decode", "track", "mask", "standin"):
        importlib.import_module(f"foundrig.steps.{stage}")
    for model in (Pipeline, *Model.__subclasses__()):
        model.model_rebuild()
    plugin.entry_points = cache(plugin.entry_points)  # it reads every installed distribution
    DoitMain().get_cmds()
    for kind in ("LOADER", "BACKEND", "REPORTER"):
        plugin.PluginDict().add_plugins({}, kind)
    for action in ("probe", "write", "spine", "fetch"):
        code.code_digest(f"steps.standin:{action}")
        libraries.library_versions(f"steps.standin:{action}")

    def popen(_, cwd, env, start_new_session, **pipes):
        return Fork(worker.serve, cwd, {}, start_new_session)

    workers.subprocess = SimpleNamespace(Popen=popen, PIPE=None)
    gc.freeze()  # or each fork copies every page that a collection touches
    return DoitMain
