"""Exporting clips in worker processes, while the program goes on with other things."""

from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import loky

from trainview.errors import error_context
from trainview.exporting.clips import join_segments
from trainview.exporting.segments import Clip
from trainview.exporting.sharing import render_in_pool
from trainview.exporting.workers import default_jobs, running, start_workers
from trainview.outputs import staging_folder, unused_path

CORE_SHARE = 0.5  # the other cores are left to the window


@dataclass
class Export:
    """One clip on its way to a new file in the working folder."""

    name: str
    """The file's name. It is numbered if it is taken when the export ends."""
    progress: float = 0
    """From 0 to 1."""
    future: Future[Path] = field(init=False)
    """Its result is the file."""


class BackgroundExporter:
    """Runs exports one after another. A thread of this process hands their segments to the workers."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._workers: Executor | None = None
        self._is_cancelled = False

    def submit(self, clip: Clip, name: str) -> Export:
        export = Export(name)
        export.future = self._thread.submit(self._write, clip, export)
        return export

    def shut_down(self) -> None:
        """Stop whatever is unfinished, and wait until its files are deleted."""
        self._is_cancelled = True
        self._thread.shutdown(wait=False, cancel_futures=True)
        if workers := self._workers:
            workers.shutdown(kill_workers=True)  # type: ignore[call-arg]  # loky's own keyword
        self._thread.shutdown()

    def _write(self, clip: Clip, export: Export) -> Path:
        def advance(frames: int) -> None:
            export.progress += frames / clip.frame_count

        spare_cores = max(int(CORE_SHARE * loky.cpu_count()), 1)
        jobs = min(default_jobs(clip.frame_count, clip.options.size), spare_cores)
        with error_context(export.name), staging_folder(Path.cwd(), private=False) as folder:
            with running(start_workers(jobs)) as pool:
                self._workers = pool.executor
                if self._is_cancelled:
                    raise CancelledError
                segments = render_in_pool(clip, pool, folder, advance)
            draft = folder / f"draft{clip.suffix}"
            join_segments(clip, segments, draft)
            return draft.rename(unused_path(export.name))
