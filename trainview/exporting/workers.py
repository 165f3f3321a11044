"""Pools of workers that draw segments: processes on this machine, or a Dask cluster."""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import loky

from trainview.errors import InputError
from trainview.exporting.encoders import VIDEO_FORMATS
from trainview.exporting.series import is_series
from trainview.options.views import ExportOptions

RASTERISER_THREADS = "LP_NUM_THREADS"  # of Mesa, where there is no GPU
# One thread in each worker is faster than every worker running threads on all the cores.
ONE_THREAD = {RASTERISER_THREADS: "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
MIN_WORK_PER_JOB_PX = 60 * 1280 * 720  # what a worker must draw to repay its start-up
MIN_FRAME_COST_PX = (
    640 * 720
)  # a smaller frame is no quicker, because its geometry costs more than its pixels
MAX_DEFAULT_JOBS = 12  # each takes about 500 MB
USUAL_DURATION_S = 30  # a guess, for before the scene is known
CONNECT_TIMEOUT_S = 10  # enough for a busy scheduler, and a wrong address is still reported soon
PARENT_POLL_S = 0.2  # an orphan stops at once to the eye, and the polling costs nothing
WORKER_MODULES = ("trainview.exporting.segments", "trainview.drawing.renderer", "scipy.interpolate")


@dataclass(frozen=True)
class WorkerPool:
    """An executor, and the number of tasks that it runs at once."""

    executor: Executor
    size: int
    shares_files: bool
    """Whether the workers can write to this process's folders."""


def is_divisible(suffix: str) -> bool:
    """Whether several processes can each write a part of such a file."""
    return suffix not in VIDEO_FORMATS or VIDEO_FORMATS[suffix].joinable


def job_count(options: ExportOptions, suffix: str, frame_count: int) -> int:
    """How many processes on this machine draw an export, with this one."""
    jobs = options.jobs or default_jobs(frame_count, options.size)
    return min(jobs, frame_count) if is_divisible(suffix) else 1


def default_jobs(frame_count: int, size: tuple[int, int]) -> int:
    """One process for each core, but only as many as have enough to draw."""
    width, height = size
    work_px = frame_count * max(width * height, MIN_FRAME_COST_PX)
    jobs = min(loky.cpu_count(), work_px // MIN_WORK_PER_JOB_PX, MAX_DEFAULT_JOBS)
    return max(jobs, 1)


@contextmanager
def one_thread() -> Iterator[None]:
    """A rasteriser that starts inside the block has no threads, like a worker's."""
    earlier = os.environ.get(RASTERISER_THREADS)
    os.environ[RASTERISER_THREADS] = "0"
    try:
        yield
    finally:
        if earlier is None:
            del os.environ[RASTERISER_THREADS]
        else:
            os.environ[RASTERISER_THREADS] = earlier


def start_workers(count: int) -> WorkerPool:
    """Worker processes, which start to load their libraries at once. They end with this process, or with `running`.

    They are fresh interpreters, because forking after OpenGL is unsafe. Unlike those of `multiprocessing`,
    they need no `__main__` guard.
    """
    executor = loky.ProcessPoolExecutor(count, env=ONE_THREAD, initializer=_prepare_worker)
    executor.submit(int)  # the first task starts them all
    return WorkerPool(executor, count, shares_files=True)


@contextmanager
def early_workers(options: ExportOptions, path: Path) -> Iterator[WorkerPool | None]:
    """The workers that this export is likely to need, so that they start while its scene loads."""
    suffix = path.suffix.lower()
    is_moving = suffix in VIDEO_FORMATS or is_series(path)
    jobs = job_count(options, suffix, round((options.duration or USUAL_DURATION_S) * options.fps))
    if jobs < 2 or options.scheduler or not is_moving:
        yield None
        return
    with running(start_workers(jobs - 1)) as pool:
        yield pool


@contextmanager
def running(pool: WorkerPool) -> Iterator[WorkerPool]:
    """Local workers, which are killed when the block ends."""
    try:
        yield pool
    except BrokenExecutor:
        raise InputError(
            "a worker process died, perhaps for lack of memory. Try again with fewer jobs."
        ) from None
    finally:
        pool.executor.shutdown(kill_workers=True)  # type: ignore[call-arg]  # loky's own keyword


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
            yield WorkerPool(client.get_executor(pure=False), len(thread_counts), shares_files=False)
        except (KilledWorker, CancelledError) as error:
            raise InputError(
                f"the cluster's workers kept dying ({error}). Check their memory and OpenGL."
            ) from None


_orphaned_folders: set[Path] = set()


def delete_if_orphaned(folder: Path) -> None:
    """In a worker: if the parent is killed, delete this folder for it."""
    _orphaned_folders.add(folder)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent answers it
    gc.set_threshold(100_000)  # starting up makes many objects and little garbage
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    for module in WORKER_MODULES:
        import_module(module)


def _exit_with_parent() -> None:
    """Wait until the parent process has gone, then clean up after it and end this one."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "win32":
        parent.join()
    else:
        # loky gives `join` nothing to wait on here, but the system gives an orphan a new parent.
        while os.getppid() == parent.pid:
            time.sleep(PARENT_POLL_S)
    for folder in list(_orphaned_folders):
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)
