import os
import sys

import pytest

from tests.stages.graph.mishaps import INTERRUPTIONS, Mishaps

SEQUENCES = int(os.environ.get("FOUNDRIG_SEQUENCES", len(INTERRUPTIONS)))


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_after_any_mishap_the_next_run_equals_a_clean_build_and_repeats_nothing(tmp_path):
    mishaps = Mishaps(tmp_path)
    for seed in range(SEQUENCES):
        print(f"sequence {seed}, after {mishaps.cut_short} runs cut short", flush=True)
        mishaps.live_through(seed)
    assert mishaps.cut_short >= SEQUENCES // 3
