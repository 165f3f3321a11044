"""Sharing a clip's segments among worker processes and this one."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from math import ceil
from pathlib import Path
from uuid import uuid4

import cloudpickle

from trainview.exporting.segments import Clip, RenderWorker, first_frame, render_segment
from trainview.exporting.workers import WorkerPool, one_thread

# Short segments keep the progress bar moving and hold little in memory. Pictures are far larger than video.
MAX_VIDEO_SEGMENT_FRAMES = 50
MAX_SERIES_SEGMENT_FRAMES = 10
MIN_SEGMENT_FRAMES = 5  # each starts with a key frame, which is as large as several others
SEGMENTS_AHEAD = 2.5  # a segment is this small a part of each process's remaining share, so all end together


def split_frames(frame_count: int, processes: int, max_frames: int) -> list[range]:
    """Segments of at most `max_frames`, which shorten toward the end: guided self-scheduling."""
    min_frames = min(MIN_SEGMENT_FRAMES, ceil(frame_count / processes)) if processes > 1 else max_frames
    segments = []
    start = 0
    while start < frame_count:
        share = round((frame_count - start) / processes / SEGMENTS_AHEAD)
        stop = min(start + min(max(share, min_frames), max_frames), frame_count)
        segments.append(range(start, stop))
        start = stop
    return segments


def render_in_pool(
    clip: Clip, pool: WorkerPool, folder: Path, advance: Callable[[int], None], *, draws_too: bool = False
) -> list[Path]:
    """Draw the clip's segments into `folder`, and return their files in order."""
    max_frames = MAX_VIDEO_SEGMENT_FRAMES if clip.video else MAX_SERIES_SEGMENT_FRAMES
    queue = _SegmentQueue(
        clip, split_frames(clip.frame_count, pool.size + draws_too, max_frames), pool, folder, advance
    )

    def after_own_frame() -> None:
        advance(1)
        queue.collect(timeout=0)

    if draws_too and queue.waiting:
        with one_thread():
            worker = RenderWorker(clip)
        with worker.renderer:
            while queue.waiting:
                queue.files += worker.write(queue.waiting.popleft(), folder, 1, after_own_frame)
    while queue.running:
        queue.collect(timeout=None)
    return sorted(queue.files, key=first_frame)


class _SegmentQueue:
    """Gives each worker of a pool the next segment as soon as it has finished one."""

    def __init__(
        self,
        clip: Clip,
        segments: list[range],
        pool: WorkerPool,
        folder: Path,
        advance: Callable[[int], None],
    ) -> None:
        self.waiting = deque(segments)
        self.running: dict[Future[dict[str, bytes | None]], range] = {}
        self.files: list[Path] = []
        self._pool = pool
        self._folder = folder
        self._advance = advance
        self._clip_id = uuid4().hex
        self._pickled = cloudpickle.dumps(clip)  # once, because a long recording is slow to pickle
        self._hand_out()

    def collect(self, timeout: float | None) -> None:
        """Keep the files of the segments that are finished, or of the first to finish within `timeout` seconds."""
        for future in wait(self.running, timeout, FIRST_COMPLETED).done:
            for name, content in future.result().items():
                self.files.append(self._folder / name)
                if content is not None:
                    self.files[-1].write_bytes(content)
            self._advance(len(self.running.pop(future)))
        self._hand_out()

    def _hand_out(self) -> None:
        """This process answers only between its own frames. So until near the end, one more is kept ready."""
        shared_folder = self._folder if self._pool.shares_files else None
        while self.waiting and len(self.running) < self._pool.size + self._has_plenty():
            frames = self.waiting.popleft()
            task = self._pool.executor.submit(
                render_segment, self._clip_id, self._pickled, frames, shared_folder
            )
            self.running[task] = frames

    def _has_plenty(self) -> bool:
        return len(self.waiting) > 2 * (self._pool.size + 1)
