"""Check a tracked proof/tests.json against a fresh one: python -m tests.compare_proof A B.

Another processor rounds differently, which can move a mesh's vertices, so figures are compared
within a tolerance. Names, roles, refusals and the numbers of frames and legs must be equal.
"""

import argparse
import json
import math
import sys
from pathlib import Path

RELATIVE = 0.1
# By the last name on a figure's path that is listed.
ABSOLUTE = {
    "bounds": 1e-9,
    "partition_error": 1e-9,
    "residual": 1e-9,
    "reduction_error": 0.002,
    "joined_error": 0.002,
    "parted": 0.02,
    "raw_sum": 0.03,
    "facing_confidence": 0.02,
    "leak": 0.002,
    "clear_leak": 0.002,
    "max": 0.05,
    "stability": 0.003,
    "p95": 0.02,
    "handles": 0.01,
    "area": 0.005,
    "triangles": 20,
    "vertices": 20,
    "max_below_baseline": 0.1,
}


def differences(tracked, fresh, path=()):
    """Yield a line for each place where two reports disagree."""
    place = ".".join(path)
    if isinstance(tracked, list) and isinstance(fresh, list):
        tracked, fresh = ({str(k): item for k, item in enumerate(x)} for x in (tracked, fresh))
    if isinstance(tracked, dict) and isinstance(fresh, dict):
        for key in tracked | fresh:
            if key in tracked and key in fresh:
                yield from differences(tracked[key], fresh[key], (*path, key))
            else:
                yield f"{place}.{key}: only in the {'tracked' if key in tracked else 'fresh'} file"
    elif not _agree(tracked, fresh, path):
        yield f"{place}: tracked {tracked}, fresh {fresh}"


def _agree(tracked, fresh, path):
    known = [key for key in path[2:] if key in ABSOLUTE]
    if not known or not all(isinstance(value, int | float) for value in (tracked, fresh)):
        return tracked == fresh
    if known[0] in ("bounds", "raw_sum"):
        return abs(tracked - fresh) <= ABSOLUTE[known[0]]
    return math.isclose(tracked, fresh, rel_tol=RELATIVE, abs_tol=ABSOLUTE[known[-1]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracked", type=Path)
    parser.add_argument("fresh", type=Path)
    arguments = parser.parse_args()
    reports = (json.loads(path.read_bytes()) for path in (arguments.tracked, arguments.fresh))
    lines = list(differences(*reports))
    print(*lines, f"{len(lines)} differences between the tracked proof and the fresh one", sep="\n")
    return bool(lines)


if __name__ == "__main__":
    sys.exit(main())
