import os
import sys
from pathlib import Path

import pytest

import trainview as tv


@pytest.mark.skipif(sys.platform != "linux", reason="threads are placed only on Linux")
def test_drawing_leaves_the_program_all_its_cores_and_no_two_threads_on_one(robotrace):
    cores = os.sched_getaffinity(0)
    with tv.Renderer(robotrace, size=(64, 64)) as renderer:
        renderer.frame(0)
        names = Path("/proc/self/task").glob("*/comm")
        threads = [int(name.parent.name) for name in names if name.read_text().startswith("llvmpipe")]
        own_cores = [tuple(each) for each in map(os.sched_getaffinity, threads) if each != cores]
    assert os.sched_getaffinity(0) == cores
    assert len(set(own_cores)) == len(own_cores) in (0, len(cores))
