"""A kernel gives the same bytes whether it was just compiled or was loaded from numba's cache."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOLVE = """
import sys
import numpy as np
from foundrig.weights import solve_bbw
from scipy.spatial import Delaunay

vertices = np.random.default_rng(0).random((1500, 2))
solution = solve_bbw(vertices, Delaunay(vertices).simplices, np.arange(6), np.eye(6))
sys.stdout.buffer.write(solution.raw.tobytes())
"""


def test_no_kernel_lets_the_compiler_choose_how_to_round():
    # A kernel is optimised again inside each caller, and which copy runs depends on what the cache
    # held. Only strict arithmetic makes the copies agree. rigc/lanes.py vectorises without it.
    loose = re.compile(rb"fastmath\s*=|[\"'](contract|reassoc|arcp|afn)[\"']")
    sources = [*ROOT.glob("stages/**/*.py"), *ROOT.glob("rigc/**/*.py")]
    assert sources and [path.name for path in sources if loose.search(path.read_bytes())] == []


def test_the_first_solve_after_installing_gives_the_bytes_of_the_second(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first = subprocess.check_output([sys.executable, "-c", SOLVE], env=environment)
    assert list(tmp_path.rglob("*.nbc")) and len(first) == 1500 * 6 * 8
    assert subprocess.check_output([sys.executable, "-c", SOLVE], env=environment) == first
