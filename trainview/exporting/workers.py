"""Executors for stretches: processes on this machine, or a Dask cluster."""

import gc
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import contextmanager
from math import ceil

import loky

from trainview.errors import InputError

# Workers share the cores out among themselves, which beats each of them running threads on all.
ONE_THREAD = {"LP_NUM_THREADS": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
WORTHWHILE = 60 * 1280 * 720  # pixels that a worker must draw to repay its start
MAX_JOBS = 12  # by default: each takes some 500 MB
LONGEST_STRETCH = 50  # frames, so that progress shows and little is held in memory


def best_jobs(frames: int, size: tuple[int, int]) -> int:
    cost = frames * max(size[0] * size[1], 640 * 720)  # below this size, geometry costs more than pixels
    return max(min(loky.cpu_count(), cost // WORTHWHILE, MAX_JOBS), 1)


def share_out(count: int, jobs: int, longest: int = LONGEST_STRETCH) -> list[range]:
    """Even stretches, the same number for each worker."""
    parts = min(jobs * ceil(count / jobs / longest), count)
    return [range(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


@contextmanager
def local_workers(jobs: int) -> Iterator[tuple[Executor, int]]:
    """Fresh interpreters, since forking after OpenGL is unsafe. Unlike `spawn`, they need no `__main__` guard."""
    pool = loky.ProcessPoolExecutor(jobs, env=ONE_THREAD, initializer=_prepare_worker)
    try:
        yield pool, jobs
    except BrokenExecutor:
        raise InputError(
            "a worker process died, perhaps for lack of memory. Try again with fewer jobs."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def cluster_workers(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            'a scheduler needs Dask. Install trainview with its extra: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error}). Check the address.") from None
    with client:
        threads = list(client.nthreads().values())
        if set(threads) != {1}:
            raise InputError(
                "the cluster needs workers of one thread each. Start `dask worker --nthreads 1`."
            )
        try:
            yield client.get_executor(pure=False), len(threads)
        except (KilledWorker, CancelledError) as error:
            raise InputError(
                f"the cluster's workers kept dying ({error}). Check their memory and OpenGL."
            ) from None


def _prepare_worker() -> None:
    # Ctrl-C reaches the whole group, and is the caller's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # starting up makes many objects and little garbage
