"""A real scheduler and real workers, on loopback."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder, stack):
        from distributed import Client

        self.folder, self.stack, self.workers = folder, stack, []
        file = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--scheduler-file", file)
        self.client = stack.enter_context(Client(scheduler_file=str(file), timeout=120))
        self.address = self.client.scheduler.address

    def start(self, *arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
            cwd=self.folder,
            env=os.environ | environment,
            stderr=subprocess.DEVNULL,
        )
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def add_worker(self, **environment):
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        self.workers.append(self.start("worker", self.address, *options, **environment))
        self.client.wait_for_workers(len(self.workers), timeout=120)

    def busy_worker(self):
        pids = self.client.run(os.getpid)
        while not (busy := [name for name, keys in self.client.processing().items() if keys]):
            time.sleep(0.01)
        return next(worker for worker in self.workers if worker.pid == pids[busy[0]])


@pytest.fixture
def cluster(dask, tmp_path, unbuilt):
    with contextlib.ExitStack() as stack:
        cluster = Cluster(tmp_path, stack)
        unbuilt.environment["FOUNDRIG_SCHEDULER"] = cluster.address
        yield cluster


def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_a_local_build(
    cluster, unbuilt, built_kennel
):
    cluster.add_worker()
    cluster.add_worker()
    with unbuilt.start() as process:
        for line in process.stdout:
            if line.startswith("built mesh"):
                cluster.busy_worker().kill()
                break
        output = process.stdout.read()
    assert process.returncode == 0, output
    assert cluster.client.scheduler_info()["n_workers"] == 1
    assert unbuilt.outputs() == built_kennel.outputs()


def test_a_worker_with_other_code_is_named(cluster, unbuilt, tmp_path):
    shutil.copytree(ROOT / "stages", tmp_path / "code/foundrig")
    with (tmp_path / "code/foundrig/mesh/action.py").open("a") as code:
        code.write("# changed\n")
    cluster.add_worker(PYTHONPATH=str(tmp_path / "code"))
    result = unbuilt.doit(check=False)
    assert result.code and "Traceback" not in result.output
    assert (
        "Dask worker tcp://127.0.0.1:" in result.output and "other Foundrig code" in result.output
    )


def test_a_worker_that_cannot_see_the_folder_is_named(cluster, unbuilt, tmp_path):
    # Stands in for another host: to this worker alone, nothing under the project exists.
    (tmp_path / "blind").mkdir()
    (tmp_path / "blind/sitecustomize.py").write_text(
        "import pathlib\n"
        "exists = pathlib.Path.exists\n"
        f"root = {json.dumps(str(unbuilt.root))}\n"
        "pathlib.Path.exists = lambda path: not path.is_relative_to(root) and exists(path)\n"
    )
    cluster.add_worker(PYTHONPATH=os.pathsep.join([str(tmp_path / "blind"), *sys.path]))
    result = unbuilt.doit(check=False)
    assert result.code and "Traceback" not in result.output
    assert f"cannot see the project at {unbuilt.root}" in result.output


@pytest.mark.parametrize("address", ["nonsense://", "tcp://127.0.0.1:{port}"])
def test_an_address_with_no_scheduler_is_named(dask, unbuilt, address):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        unbuilt.environment["FOUNDRIG_SCHEDULER"] = address.format(port=silent.getsockname()[1])
        result = unbuilt.doit(check=False)
    assert result.code and "Traceback" not in result.output
    assert "no Dask scheduler" in result.output
