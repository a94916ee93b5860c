"""A real scheduler and real workers, on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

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

    def add_worker(self, *path):
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        path = os.pathsep.join(map(str, path))
        self.workers.append(self.start("worker", self.address, *options, PYTHONPATH=path))
        self.client.wait_for_workers(len(self.workers), timeout=120)

    def lose(self, worker):
        worker.kill()
        self.workers.remove(worker)
        while len(self.client.nthreads()) > len(self.workers):
            time.sleep(0.02)

    def worker_of(self, project):
        """The worker whose step waits, once it does."""
        while not (project.root / "waiting").exists() or not project.read("waiting"):
            time.sleep(0.02)
        return next(worker for worker in self.workers if str(worker.pid) == project.read("waiting"))


@pytest.fixture(scope="module")
def scheduler(dask, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture
def cluster(scheduler, unbuilt):
    unbuilt.environment |= {"FOUNDRIG_SCHEDULER": scheduler.address, "FOUNDRIG_WORKERS": "4"}
    yield scheduler
    for worker in list(scheduler.workers):
        scheduler.lose(worker)


def test_a_lost_worker_s_step_moves_on_and_losing_the_last_is_told(cluster, unbuilt, original):
    cluster.add_worker(unbuilt.package)
    cluster.add_worker(unbuilt.package)
    unbuilt.write("wait", "mask 1")
    with unbuilt.start() as process:
        cluster.lose(cluster.worker_of(unbuilt))
        (unbuilt.root / "wait").unlink()
        output = process.stdout.read()
    assert process.returncode == 0, output
    assert unbuilt.outputs() == original.outputs()

    unbuilt.define("from foundrig.graph import cluster\ncluster.WORKERLESS_SECONDS = 1")
    (unbuilt.root / "waiting").unlink()
    unbuilt.write("wait", "another")
    unbuilt.write("archive/dog_masks/1.png", "another")
    with unbuilt.start() as process:
        cluster.lose(cluster.worker_of(unbuilt))
        output = process.stdout.read()
    assert process.returncode == 2 and "Traceback" not in output
    assert "Every Dask worker is lost. Waiting 1 s" in output and "no worker for 1 s" in output


def test_a_worker_with_other_code_is_named(cluster, unbuilt, tmp_path):
    shutil.copytree(unbuilt.package, tmp_path / "code")
    with (tmp_path / "code/foundrig/mask/action.py").open("a") as code:
        code.write("# changed\n")
    cluster.add_worker(tmp_path / "code")
    output = unbuilt.refused()
    assert "Dask worker tcp://127.0.0.1:" in output and "other Foundrig code" in output


def test_a_worker_with_another_library_or_no_view_of_the_folder_is_named(
    cluster, unbuilt, tmp_path
):
    (tmp_path / "odd/jinja2-99.dist-info").mkdir(parents=True)
    (tmp_path / "odd/jinja2-99.dist-info/METADATA").write_text("Name: Jinja2\nVersion: 99\n")
    # Stands in for another host: to this worker alone, nothing in a folder named "away" exists.
    (tmp_path / "odd/sitecustomize.py").write_text(
        "import pathlib\n"
        "exists = pathlib.Path.exists\n"
        "pathlib.Path.exists = lambda path: 'away' not in path.parts and exists(path)\n"
    )
    cluster.add_worker(tmp_path / "odd", unbuilt.package)
    assert "a Dask worker has jinja2 99" in unbuilt.refused()
    unbuilt.root = unbuilt.root.rename(tmp_path / "away")
    assert f"cannot see the project at {unbuilt.root}" in unbuilt.refused()


@pytest.mark.parametrize("address", ["nonsense://", "tcp://127.0.0.1:{port}"])
def test_an_address_with_no_scheduler_is_named(dask, unbuilt, address):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        unbuilt.environment["FOUNDRIG_SCHEDULER"] = address.format(port=silent.getsockname()[1])
        unbuilt.define("from foundrig.graph import cluster\ncluster.CONNECT_SECONDS = 1")
        result = unbuilt.doit(check=False)
    assert result.code and "Traceback" not in result.output
    assert "no Dask scheduler" in result.output
