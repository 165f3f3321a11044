"""Writing a scene to a video, a picture or numbered pictures."""

import re
from collections.abc import Callable, Iterator
from dataclasses import fields
from fractions import Fraction
from pathlib import Path
from typing import Any

from trainview.arrays import Array
from trainview.drawing.renderer import Renderer
from trainview.errors import InputError, concerning
from trainview.outputs import protect, staging
from trainview.scene.scene import Scene
from trainview.scene.spec import ExportOptions, ViewOptions
from trainview.validation import validated
from trainview.video.encoders import MOVIES, write_movie, write_png

LONGEST_DEFAULT = 30  # seconds
NUMBER = re.compile(r"%0?\d*d")  # as in frame%04d.png

Progress = Callable[[int, int], object]


def export(scene: Scene, path: str | Path, *, progress: Progress | None = None, **options: Any) -> None:
    """Write `.mp4`, `.mov`, `.webm`, `.gif`, one `.png`, or numbered ones such as `frame%04d.png`.

    `options` are those of `trainview render`. `progress` is told the frames done and their total.
    Nothing at `path` changes unless the whole export succeeds.
    """
    path, asked = Path(path).expanduser(), validated(ExportOptions, options)
    view = {field.name: getattr(asked, field.name) for field in fields(ViewOptions)}
    view["quality"] = asked.quality or "high"
    fps = Fraction(asked.fps).limit_denominator(1001)
    with concerning(path):
        count = _frame_count(scene, path, asked)
    scene = scene.looped(float(count / fps)) if asked.loop else scene
    names = [path.name]
    if path.suffix.lower() == ".png":
        names = [NUMBER.sub(lambda number: number[0] % index, path.name) for index in range(count)]  # noqa: B023
    for name in names:
        protect(scene.sources, path.with_name(name))

    with Renderer(scene, **view) as renderer, staging(path) as folder:

        def frames() -> Iterator[Array]:
            for index in range(count):
                renderer.draw(asked.start + float(index / fps))
                yield renderer.canvas.read()
                if progress:
                    progress(index + 1, count)

        if movie := MOVIES.get(path.suffix.lower()):
            write_movie(folder / path.name, movie, frames(), asked.size, fps)
        else:
            for pixels, name in zip(frames(), names):
                write_png(folder / name, pixels)
        for name in names:
            (folder / name).replace(path.with_name(name))


def _frame_count(scene: Scene, path: Path, asked: ExportOptions) -> int:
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
    lap = scene.subject(scene.follow if asked.follow is None else asked.follow).schedule.period
    return max(round((asked.duration or (lap if asked.loop else min(lap, LONGEST_DEFAULT))) * asked.fps), 1)
