"""One stretch of a clip, drawn and encoded. It carries all that it needs, and hands back bytes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from trainview.arrays import Array
from trainview.exporting.encoders import MOVIES, write_movie
from trainview.exporting.stills import write_png
from trainview.options.views import ExportOptions, ViewOptions
from trainview.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Clip:
    scene: Scene
    options: ExportOptions
    suffix: str

    @property
    def fps(self) -> Fraction:
        return Fraction(self.options.fps).limit_denominator(1001)


class RenderWorker:
    """A renderer for one clip."""

    def __init__(self, clip: Clip) -> None:
        # A process that only hands out stretches never loads VTK.
        from trainview.drawing.renderer import (
            Renderer,
        )

        view = {field.name: getattr(clip.options, field.name) for field in fields(ViewOptions)}
        view["quality"] = view["quality"] or "high"
        self.clip, self.renderer = clip, Renderer(clip.scene, **view)

    def write(self, frames: range, folder: Path, threads: int, drawn: Callable[[], object]) -> list[Path]:
        """Write one movie, or a picture for each frame, named by frame number."""
        clip = self.clip

        def pixels() -> Iterator[Array]:
            for index in frames:
                self.renderer.draw(clip.options.start + float(index / clip.fps))
                yield self.renderer.canvas.read()
                drawn()

        files = [folder / f"{index}{clip.suffix}" for index in frames]
        if movie := MOVIES.get(clip.suffix):
            write_movie(files[0], movie, pixels(), clip.options.size, clip.fps, threads)
            return files[:1]
        for frame, file in zip(pixels(), files):
            write_png(file, frame)
        return files


_studios: dict[str, RenderWorker] = {}  # a worker keeps its renderer from one stretch of a clip to the next


def render_segment(job: str, clip: Clip, frames: range) -> dict[str, bytes]:
    """What a worker runs. Returns files by name, so that it need share no disk with the caller."""
    if job not in _studios:
        while _studios:
            _studios.popitem()[1].renderer.close()
        _studios[job] = RenderWorker(clip)
    with TemporaryDirectory() as folder:
        return {
            file.name: file.read_bytes()
            for file in _studios[job].write(frames, Path(folder), 1, lambda: None)
        }
