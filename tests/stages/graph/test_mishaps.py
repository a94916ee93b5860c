import os
import subprocess
import sys

import pytest

from tests.stages.graph.toys import ROOT

SEQUENCES = os.environ.get("FOUNDRIG_SEQUENCES", "32")


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("arguments", [[SEQUENCES], ["4", "spawn"]], ids=["forked", "spawned"])
def test_after_any_mishap_the_next_run_equals_a_clean_build_and_has_lost_nothing(
    package, arguments
):
    command = [sys.executable, "-m", "tests.stages.graph.mishaps", package, *arguments]
    environment = os.environ | {"PYTHONPATH": str(package)}
    assert subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode == 0
