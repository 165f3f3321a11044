"""Pools of workers that draw segments: processes on this machine, or a Dask cluster."""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import loky

from trainview.errors import InputError

# One thread in each worker is faster than every worker running threads on all the cores.
ONE_THREAD = {"LP_NUM_THREADS": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
MIN_WORK_PER_JOB_PX = 60 * 1280 * 720  # what a worker must draw to repay its start-up
MIN_FRAME_COST_PX = (
    640 * 720
)  # a smaller frame is no quicker, because its geometry costs more than its pixels
MAX_DEFAULT_JOBS = 12  # each takes about 500 MB
CONNECT_TIMEOUT_S = 10  # enough for a busy scheduler, and a wrong address is still reported soon
PARENT_POLL_S = 0.2  # an orphan stops at once to the eye, and the polling costs nothing


@dataclass(frozen=True)
class WorkerPool:
    """An executor, and the number of tasks that it runs at once."""

    executor: Executor
    size: int


def default_jobs(frame_count: int, size: tuple[int, int]) -> int:
    """One worker for each core, but only as many as have enough to draw."""
    width, height = size
    work_px = frame_count * max(width * height, MIN_FRAME_COST_PX)
    jobs = min(loky.cpu_count(), work_px // MIN_WORK_PER_JOB_PX, MAX_DEFAULT_JOBS)
    return max(jobs, 1)


@contextmanager
def local_workers(jobs: int, staging_folder: Path) -> Iterator[WorkerPool]:
    """Worker processes, which end with the block or with this process.

    They are fresh interpreters, because forking after OpenGL is unsafe. Unlike those of `multiprocessing`,
    they need no `__main__` guard. If this process is killed, they delete `staging_folder` for it.
    """
    executor = loky.ProcessPoolExecutor(
        jobs, env=ONE_THREAD, initializer=_prepare_worker, initargs=(staging_folder,)
    )
    try:
        yield WorkerPool(executor, jobs)
    except BrokenExecutor:
        raise InputError(
            "a worker process died, perhaps for lack of memory. Try again with fewer jobs."
        ) from None
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def cluster_workers(address: str) -> Iterator[WorkerPool]:
    """The workers of the Dask scheduler at `address`. Each must have one thread, as an OpenGL context does."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            'a scheduler needs Dask. Install trainview with its extra: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error}). Check the address.") from None
    with client:
        thread_counts = list(client.nthreads().values())
        if set(thread_counts) != {1}:
            raise InputError(
                "the cluster needs workers of one thread each. Start `dask worker --nthreads 1`."
            )
        try:
            yield WorkerPool(client.get_executor(pure=False), len(thread_counts))
        except (KilledWorker, CancelledError) as error:
            raise InputError(
                f"the cluster's workers kept dying ({error}). Check their memory and OpenGL."
            ) from None


def _prepare_worker(staging_folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent answers it
    gc.set_threshold(100_000)  # starting up makes many objects and little garbage
    tempfile.tempdir = str(staging_folder)  # so that a worker that is killed leaves no file elsewhere
    threading.Thread(target=_exit_with_parent, args=(staging_folder,), daemon=True).start()


def _exit_with_parent(staging_folder: Path) -> None:
    """Wait until the parent process has gone, then clean up after it and end this one."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "win32":
        parent.join()
    else:
        # loky gives `join` nothing to wait on here, but the system gives an orphan a new parent.
        while os.getppid() == parent.pid:
            time.sleep(PARENT_POLL_S)
    shutil.rmtree(staging_folder, ignore_errors=True)
    os._exit(1)
