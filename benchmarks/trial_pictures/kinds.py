"""The table of kinds, and the files of a trial."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from . import charts, diagrams, photos, roads, robot_maps
from .canvas import Trial
from .courses import Course


@dataclass(frozen=True)
class Kind:
    draw: Callable[[np.random.Generator], Trial]
    jpeg_share: float = 0.25


KINDS = {
    "slam_room": Kind(robot_maps.slam_room, jpeg_share=0),
    "slam_corridor": Kind(robot_maps.slam_corridor, jpeg_share=0),
    "chart_line": Kind(charts.chart_line),
    "chart_racing_line": Kind(charts.chart_racing_line),
    "cones": Kind(charts.cones),
    "sheet_on_desk": Kind(photos.sheet_on_desk, jpeg_share=1),
    "framed_photo": Kind(photos.framed_photo),
    "tape": Kind(photos.tape, jpeg_share=1),
    "wood_grain": Kind(photos.wood_grain, jpeg_share=1),
    "pencil_sketch": Kind(photos.pencil_sketch, jpeg_share=1),
    "game_road": Kind(roads.game_road),
    "pit_lane": Kind(roads.pit_lane),
    "close_roads": Kind(roads.close_roads),
    "lanes": Kind(roads.lanes),
    "crossroads": Kind(roads.crossroads),
    "two_shades": Kind(roads.two_shades),
    "street_map": Kind(diagrams.street_map),
    "published_map": Kind(diagrams.published_map),
    "fat_dashes": Kind(diagrams.fat_dashes),
    "sharp_tips": Kind(diagrams.sharp_tips),
}


def write_trial(kind: str, seed: int, folder: Path, number: int = 1) -> Path:
    """Write a picture with its route file, and return the picture's path.

    The picture depends only on the kind's name, the seed and the number.
    """
    rng = np.random.default_rng([seed, number, zlib.crc32(kind.encode())])
    image, course = KINDS[kind].draw(rng)
    is_jpeg = rng.random() < KINDS[kind].jpeg_share
    picture = folder / f"{kind}_{number}.{'jpg' if is_jpeg else 'png'}"
    folder.mkdir(parents=True, exist_ok=True)
    if is_jpeg:
        image.save(picture, quality=int(rng.integers(60, 93)))
    else:
        image.save(picture, compress_level=1)
    header = f"# closed={str(course.closed).lower()} width={course.width:.1f}\nx,y"
    np.savetxt(route_file(picture), course.points, "%.2f", ",", header=header, comments="")
    return picture


def route_file(picture: Path) -> Path:
    return picture.with_suffix(".route.csv")


def read_route(picture: Path) -> Course:
    """The true route, from the file beside a picture."""
    comment, _, *rows = route_file(picture).read_text(encoding="utf-8").splitlines()
    fields = dict(field.split("=") for field in comment.split()[1:])
    return Course(np.loadtxt(rows, delimiter=","), fields["closed"] == "true", float(fields["width"]))
