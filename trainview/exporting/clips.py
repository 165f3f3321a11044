"""Writing a scene to a video, a picture or a series of numbered pictures. glTF is handed on from here."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from uuid import uuid4

import loky

from trainview.bundled import path_of
from trainview.errors import InputError, error_context
from trainview.exporting.audio import mux, write_soundtrack
from trainview.exporting.durations import default_seconds
from trainview.exporting.encoders import VIDEO_FORMATS, VideoFormat, join_videos
from trainview.exporting.gltf.writer import GLB_SUFFIX, write_glb
from trainview.exporting.progress import Progress
from trainview.exporting.segments import (
    Clip,
    RenderWorker,
    first_frame,
    pacing_of,
)
from trainview.exporting.series import frame_path, is_series, require_no_stale_frames
from trainview.exporting.sharing import render_in_pool
from trainview.exporting.workers import (
    WorkerPool,
    cluster_workers,
    is_divisible,
    job_count,
    running,
    start_workers,
)
from trainview.options.validation import validated
from trainview.options.views import ExportOptions
from trainview.outputs import atomic_write_all, require_not_input
from trainview.scene.scene import Scene, require_scene


def export(scene: Scene, path: str | Path, *, progress: Progress | None = None, **options: object) -> None:
    """Write `.mp4`, `.mov`, `.webm`, `.gif`, one `.png`, numbered ones such as `frame%04d.png`, or `.glb`.

    `options` are those of `trainview render`. `progress` is told the frames done and their total.
    Nothing at `path` changes unless the whole export succeeds.
    """
    require_scene(scene)
    write_clip(scene, path_of(path), validated(ExportOptions, options), progress)


def write_clip(
    scene: Scene,
    path: Path,
    options: ExportOptions,
    progress: Progress | None = None,
    workers: WorkerPool | None = None,
) -> None:
    """`export`, with its options already checked. Every refusal that can be foreseen comes before drawing.

    `workers` may have been started ahead, by `early_workers`.
    """
    if path.suffix.lower() == GLB_SUFFIX:
        write_glb(scene, path, options, progress)
        return
    scene.cameras.panes(options.view or scene.view, "drone", 1)  # refuses an unknown view
    if options.plots and not scene.logs:
        raise InputError("there is no run to plot. Give a log with --run, or leave out --plots.")
    default_duration = pacing_of(scene, options).elapsed(options.start + default_seconds(scene, options))
    with error_context(path):
        _require_format_suits(path, options)
    video = VIDEO_FORMATS.get(path.suffix.lower())
    series = video is None and is_series(path)

    frame_count = 1
    if video or series:
        duration = options.duration or default_duration
        frame_count = max(round(duration * options.fps), 1)
    if options.loop:
        scene = scene.looped(_scene_seconds(scene, options, frame_count / options.fps))
    clip = Clip(scene, options, path.suffix.lower(), frame_count)

    targets = [frame_path(path, index) for index in range(frame_count)] if series else [path]
    music = None if options.audio is None else path_of(options.audio)
    for target in targets:
        require_not_input([*scene.sources, *filter(None, [music])], target)
    with atomic_write_all(targets) as drafts, error_context(path):
        if series:
            require_no_stale_frames(path, frame_count)
        draw = partial(_render, clip, drafts[0].parent, progress, workers)
        if music:
            _write_with_music(clip, draw, music, drafts[0])
        else:
            _put_together(clip, draw(), drafts)


def _put_together(clip: Clip, files: list[Path], paths: Sequence[Path]) -> None:
    if clip.video and len(files) > 1:
        join_segments(clip, files, paths[0])
    else:
        for file, path in zip(files, paths, strict=True):
            shutil.move(file, path)


def _write_with_music(clip: Clip, draw: Callable[[], list[Path]], music: Path, path: Path) -> None:
    """The music comes first, so that a bad file is refused before any frame is drawn."""
    assert clip.video
    soundtrack, pictures = (path.with_stem(uuid4().hex) for _ in range(2))
    write_soundtrack(music, soundtrack, clip.video, float(clip.frame_count / clip.fps))
    _put_together(clip, draw(), [pictures])
    mux(pictures, soundtrack, path, clip.video)


def join_segments(clip: Clip, files: list[Path], path: Path) -> None:
    """Make one video of the clip's segments, which are in order."""
    assert clip.video
    join_videos(path, clip.video, [(file, first_frame(file) / clip.fps) for file in files])


def _scene_seconds(scene: Scene, options: ExportOptions, duration: float) -> float:
    """How much of the scene's time a video of this duration shows."""
    return pacing_of(scene, options).scene_time(duration) - options.start


def _require_format_suits(path: Path, options: ExportOptions) -> None:
    """Refuse an unknown suffix, and options that the suffix's format cannot hold."""
    suffix = path.suffix.lower()
    with_sound = [name for name, video in VIDEO_FORMATS.items() if video.audio_codec]
    if options.audio is not None and suffix not in with_sound:
        raise InputError(f"its kind holds no sound. Leave out --audio, or use one of: {' '.join(with_sound)}")
    if suffix in VIDEO_FORMATS:
        _require_video_suits(VIDEO_FORMATS[suffix], options)
    elif suffix != ".png":
        suffixes = " ".join([*VIDEO_FORMATS, ".png", GLB_SUFFIX])
        raise InputError(f"its kind cannot be written. End the name with one of: {suffixes}")
    elif options.duration is not None and not is_series(path):
        raise InputError("one picture has no duration. For numbered pictures, use a name like frame%04d.png.")


def _require_video_suits(video: VideoFormat, options: ExportOptions) -> None:
    if options.fps > video.max_fps:
        raise InputError(f"this kind of file plays at {video.max_fps} frames a second at most. Lower fps.")
    if video.pixel_format == "yuv420p" and any(side % 2 for side in options.size):
        even_size = "x".join(str(side + side % 2) for side in options.size)
        raise InputError(f"players need an even width and height. Use the size {even_size}.")


def _render(clip: Clip, folder: Path, progress: Progress | None, workers: WorkerPool | None) -> list[Path]:
    """Draw the clip into `folder`, in this process or in workers. Returns its segments or pictures in order."""
    frames_done = 0

    def advance(frames: int = 1) -> None:
        nonlocal frames_done
        frames_done += frames
        if progress:
            progress(frames_done, clip.frame_count)

    jobs = job_count(clip.options, clip.suffix, clip.frame_count)
    if clip.options.scheduler and is_divisible(clip.suffix):
        advance(0)
        with cluster_workers(clip.options.scheduler) as pool:
            return render_in_pool(clip, pool, folder, advance)
    if jobs == 1:
        worker = RenderWorker(clip)
        with worker.renderer:
            return worker.write(range(clip.frame_count), folder, loky.cpu_count(), advance)
    advance(0)
    with running(workers or start_workers(jobs - 1)) as pool:
        return render_in_pool(
            clip, replace(pool, size=min(pool.size, jobs - 1)), folder, advance, draws_too=True
        )
