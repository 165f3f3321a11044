"""Writing a scene to a video, a picture or numbered pictures."""

import re
from collections.abc import Callable
from concurrent.futures import Executor, as_completed
from pathlib import Path
from typing import Any
from uuid import uuid4

import loky

from trainview.bundled import path_of
from trainview.errors import InputError, error_context
from trainview.exporting.encoders import MOVIES, join_movies
from trainview.exporting.segments import Clip, RenderWorker, render_segment
from trainview.exporting.workers import best_jobs, cluster_workers, local_workers, share_out
from trainview.options.validation import validated
from trainview.options.views import ExportOptions
from trainview.outputs import require_not_input, staging
from trainview.scene.scene import Scene, require_scene

LONGEST_DEFAULT, LONGEST_REPLAY = 30, 600  # seconds
PICTURES_AT_ONCE = 10
NUMBER = re.compile(r"%0?\d*d")  # as in frame%04d.png

Progress = Callable[[int, int], object]


def export(scene: Scene, path: str | Path, *, progress: Progress | None = None, **options: Any) -> None:
    """Write `.mp4`, `.mov`, `.webm`, `.gif`, one `.png`, or numbered ones such as `frame%04d.png`.

    `options` are those of `trainview render`. `progress` is told the frames done and their total.
    Nothing at `path` changes unless the whole export succeeds.
    """
    require_scene(scene)
    write_clip(scene, path_of(path), validated(ExportOptions, options), progress)


def write_clip(scene: Scene, path: Path, asked: ExportOptions, progress: Progress | None = None) -> None:
    scene.cameras.panes(asked.view or scene.view, "drone", 1)
    lap = scene.subject(scene.follow if asked.follow is None else asked.follow).period
    if scene.duration:
        lap = min(max(scene.duration - asked.start, 1), LONGEST_REPLAY)
    elif not asked.loop:
        lap = min(lap, LONGEST_DEFAULT)
    with error_context(path):
        count = _frame_count(lap, path, asked)
    clip = Clip(scene.looped(count / asked.fps) if asked.loop else scene, asked, path.suffix.lower())
    movie = MOVIES.get(clip.suffix)
    targets = [path] if movie else [path.with_name(_numbered(path.name, index)) for index in range(count)]
    for target in targets:
        require_not_input(scene.sources, target)

    done = 0

    def advance(frames: int = 1) -> None:
        nonlocal done
        done += frames
        if progress:
            progress(done, count)

    jobs = min(asked.jobs or best_jobs(count, asked.size), count)
    with staging(path) as folder:
        if (movie and not movie.joins) or (jobs == 1 and not asked.scheduler):
            studio = RenderWorker(clip)
            with studio.renderer:
                files = studio.write(range(count), folder, loky.cpu_count(), advance)
        else:
            advance(0)
            with cluster_workers(asked.scheduler) if asked.scheduler else local_workers(jobs) as workers:
                files = _share(clip, count, *workers, folder, advance)
        if movie and len(files) > 1:
            join_movies(
                joined := folder / f"joined{clip.suffix}", movie, ((f, int(f.stem) / clip.fps) for f in files)
            )
            files = [joined]
        for file, target in zip(files, targets):
            file.replace(target)


def _share(
    clip: Clip, count: int, executor: Executor, jobs: int, folder: Path, advance: Callable[[int], None]
) -> list[Path]:
    """Have an executor draw all the stretches. Returns their files in order."""
    job, files = uuid4().hex, []
    stretches = share_out(count, jobs) if clip.suffix in MOVIES else share_out(count, jobs, PICTURES_AT_ONCE)
    sizes = {executor.submit(render_segment, job, clip, frames): len(frames) for frames in stretches}
    for future in as_completed(sizes.copy()):
        for name, content in future.result().items():
            files.append(folder / name)
            files[-1].write_bytes(content)
        advance(sizes.pop(future))
    return sorted(files, key=lambda file: int(file.stem))


def _numbered(pattern: str, index: int) -> str:
    return NUMBER.sub(lambda number: number[0] % index, pattern)


def _frame_count(lap: float, path: Path, asked: ExportOptions) -> int:
    movie = MOVIES.get(path.suffix.lower())
    if movie is None and path.suffix.lower() != ".png":
        raise InputError(f"its kind cannot be written. End the name with one of: {' '.join(MOVIES)} .png")
    if movie is None and not NUMBER.search(path.name):
        if asked.duration is not None:
            raise InputError(
                "one picture has no duration. For numbered pictures, use a name like frame%04d.png."
            )
        return 1
    if movie and asked.fps > movie.most_fps:
        raise InputError(f"this kind of file plays at {movie.most_fps} frames a second at most. Lower fps.")
    if movie and movie.pixels == "yuv420p" and any(side % 2 for side in asked.size):
        even = "x".join(str(side + side % 2) for side in asked.size)
        raise InputError(f"players need an even width and height. Use the size {even}.")
    return max(round((asked.duration or lap) * asked.fps), 1)
