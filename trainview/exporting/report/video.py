"""The report's video: a pane that follows each lap, side by side, within a budget of bytes.

Each pane is exported as a clip of its own. The clips are then joined, and encoded once more to fit the budget.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from fractions import Fraction
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Final

import av
import numpy as np

from trainview.analysis.comparison import Entry
from trainview.arrays import Array
from trainview.errors import InputError
from trainview.exporting.clips import write_clip
from trainview.exporting.encoders import VIDEO_FORMATS, write_video
from trainview.exporting.progress import Progress, as_part
from trainview.exporting.report.plots import duration_of
from trainview.loading.compared_scene import compared_scene
from trainview.loading.comparing import LoadedComparison
from trainview.options.views import ExportOptions

SIZE = (816, 306)  # of all the panes together
# Of all the panes together. Longer laps get fewer a second, so none takes longer to draw.
MAX_DRAWN_FRAMES = 3600
QUALITY: Final = "live"  # it draws in two thirds of the time, and the encoder softens the edges anyway
MAX_FPS = 30
MAX_HOURS = 2  # of a lap. By then it has a frame in ten seconds
KEY_FRAME_INTERVAL = 45  # frames. A seek decodes no more than this
MAX_BIT_RATE = 2_000_000  # bits a second. At this size, more cannot be seen
BUFFER_SHARE = 0.04  # of the budget, that the encoder may spend ahead of its rate
CONTAINER_SHARE = 0.02  # of the budget, for the file's index and headers
# Close behind its car, and high enough to look over a rival that follows it.
RIG = {
    "like": "drone",
    "ahead": -4.2,
    "aside": 0,
    "above": 1.9,
    "aim": 0.3,
    "lag": 2,
    "steady": 1.5,
    "fov": 50,
}


def film(
    loaded: LoadedComparison,
    entries: Sequence[Entry],
    max_bytes: int,
    folder: Path,
    progress: Progress | None,
) -> bytes:
    """An MP4 file of these laps, which start together. `folder` takes scratch files."""
    count = len(entries)
    duration = duration_of(entries)
    if duration > 3600 * MAX_HOURS:
        raise InputError(f"a lap of over {MAX_HOURS} hours is too long for its video. Add --no-video.")
    scene = compared_scene(loaded, entries, rig={"report": RIG}, colour_by="none")
    fps = frame_rate(duration, count)
    frame_count = ceil(duration * fps) + 1  # the last frame shows the finish
    options = ExportOptions(
        view="report",
        size=(SIZE[0] // count, SIZE[1]),
        overlay=False,
        quality=QUALITY,
        fps=float(fps),
        duration=float(frame_count / fps),
    )
    panes = [folder / f"pane-{index}.mp4" for index in range(count)]
    for index, pane in enumerate(panes):
        write_clip(scene, pane, replace(options, follow=index), as_part(progress, index, count))
    path = folder / "panes.mp4"
    encode_within(path, _side_by_side(panes), frame_count, fps, max_bytes)
    return path.read_bytes()


def poster_of(video: bytes) -> bytes:
    """Its first frame as a JPEG file. A phone may decode no video until it is played."""
    poster = BytesIO()
    with av.open(BytesIO(video), "r") as file:
        next(file.decode(video=0)).to_image().save(poster, "JPEG")
    return poster.getvalue()


def frame_rate(duration: float, panes: int) -> Fraction:
    """In whole tenths of a frame a second."""
    tenths = int(10 * min(MAX_DRAWN_FRAMES / panes / duration, MAX_FPS))
    return Fraction(tenths, 10)


def encode_within(
    path: Path, frames: Iterable[Array], frame_count: int, fps: Fraction, max_bytes: int
) -> None:
    """H.264 of constant quality, capped by a video buffering verifier (VBV).

    Such a stream never holds more than its rate times its duration, and one full buffer.
    """
    bits = 8 * max_bytes
    rate = min((1 - BUFFER_SHARE - CONTAINER_SHARE) * bits * fps / frame_count, MAX_BIT_RATE)
    settings = {
        "preset": "veryfast",
        "crf": "26",
        "maxrate": str(int(rate)),
        "bufsize": str(int(BUFFER_SHARE * bits)),
        "g": str(KEY_FRAME_INTERVAL),
    }
    video = replace(VIDEO_FORMATS[".mp4"], codec_options=settings)
    write_video(path, video, frames, SIZE, fps, threads=0)


def _side_by_side(clips: Sequence[Path]) -> Iterator[Array]:
    """Their frames, joined from left to right, as (height, width, 4) RGBA with the bottom row first."""
    with ExitStack() as files:
        decoders = [files.enter_context(av.open(str(clip))).decode(video=0) for clip in clips]
        for frames in zip(*decoders, strict=True):
            yield np.hstack([frame.to_ndarray(format="rgba")[::-1] for frame in frames])
