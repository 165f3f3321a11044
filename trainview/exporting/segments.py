"""Drawing and encoding a segment: a range of consecutive frames of a clip."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from trainview.arrays import Array
from trainview.cameras.pacing import Pacing
from trainview.exporting.encoders import VIDEO_FORMATS, VideoFormat, write_video
from trainview.exporting.frames import Frame
from trainview.exporting.stills import write_png
from trainview.exporting.workers import delete_if_orphaned
from trainview.formats.skies import forget_sky
from trainview.hud.messages import Messages
from trainview.options.views import ExportOptions
from trainview.play.live import restore
from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState

MAX_FPS_DENOMINATOR = 1001  # NTSC's rates, such as 30000/1001, are then exact
TITLE_S = 3.5
TITLE_FADE_S = 0.5


@dataclass(frozen=True, eq=False)
class Clip:
    """All that is needed to draw any frame of an export. It is pickled and sent to the workers."""

    scene: Scene
    options: ExportOptions
    suffix: str
    frame_count: int
    recorded: Sequence[Frame] = ()
    """Each frame, if they come from a window. Otherwise they follow from the options."""

    @property
    def fps(self) -> Fraction:
        return Fraction(self.options.fps).limit_denominator(MAX_FPS_DENOMINATOR)

    @property
    def video(self) -> VideoFormat | None:
        """Its format, or `None` if it is written as pictures."""
        return VIDEO_FORMATS.get(self.suffix)

    def time_of(self, frame: int) -> float:
        return pacing_of(self.scene, self.options).scene_time(float(frame / self.fps))

    def title_opacity(self, frame: int) -> float:
        """A given title opens the clip, and fades. A loop has no opening, so there it stays."""
        if not self.scene.has_given_title:
            return 0
        remaining = TITLE_S - float(frame / self.fps)
        return 1 if self.options.loop else min(max(remaining / TITLE_FADE_S, 0), 1)


def pacing_of(scene: Scene, options: ExportOptions) -> Pacing:
    return ViewState(view=options.view or scene.view).pacing(scene, options.start)


def first_frame(file: Path) -> int:
    """The number of the first frame in a file that `RenderWorker.write` made."""
    return int(file.stem)


class RenderWorker:
    """Draws and encodes segments of one clip, with one renderer."""

    def __init__(self, clip: Clip) -> None:
        # Imported here, so that a process that only hands out segments never loads VTK.
        from trainview.drawing.renderer import Renderer

        self.clip = clip
        self.renderer = Renderer(clip.scene, replace(clip.options, quality=clip.options.quality or "high"))

    def write(self, frames: range, folder: Path, threads: int, on_frame: Callable[[], object]) -> list[Path]:
        """Write one video, or a picture for each frame. Each file is named by its first frame's number."""
        clip = self.clip
        images = self._draw(frames, on_frame)
        if clip.video:
            file = folder / f"{frames.start}{clip.suffix}"
            write_video(file, clip.video, images, clip.options.size, clip.fps, threads)
            return [file]
        files = [folder / f"{frame}{clip.suffix}" for frame in frames]
        for pixels, file in zip(images, files):
            write_png(file, pixels)
        return files

    def _draw(self, frames: range, on_frame: Callable[[], object]) -> Iterator[Array]:
        """Each frame as (height, width, 4) RGBA, bottom row first."""
        for frame in frames:
            if self.clip.recorded:
                self._draw_recorded(self.clip.recorded[frame])
            else:
                self.renderer.messages = Messages(title_opacity=self.clip.title_opacity(frame))
                self.renderer.draw(self.clip.time_of(frame))
            forget_sky()  # it is in the renderer now, and the encoder needs the room
            yield self.renderer.canvas.read()
            on_frame()

    def _draw_recorded(self, frame: Frame) -> None:
        renderer = self.renderer
        restore(frame.snapshot)
        if frame.scene is not renderer.scene:
            renderer.show(frame.scene)
        renderer.view_state = frame.view_state
        renderer.messages = Messages(headline=frame.headline)
        renderer.draw(frame.t)


_worker_by_clip: dict[str, RenderWorker] = {}  # a process keeps its renderer from one segment to the next


def render_segment(
    clip_id: str, pickled_clip: bytes, frames: range, folder: Path | None
) -> dict[str, bytes | None]:
    """The task that a worker runs. It returns its files' names and, if it has no `folder` for them, their contents."""
    if folder:
        delete_if_orphaned(folder)
    if clip_id not in _worker_by_clip:
        for earlier in _worker_by_clip.values():
            earlier.renderer.close()
        _worker_by_clip.clear()
        _worker_by_clip[clip_id] = RenderWorker(pickle.loads(pickled_clip))
    write = partial(_worker_by_clip[clip_id].write, frames, threads=1, on_frame=lambda: None)
    if folder:
        return {file.name: None for file in write(folder)}
    with TemporaryDirectory() as own_folder:
        return {file.name: file.read_bytes() for file in write(Path(own_folder))}
