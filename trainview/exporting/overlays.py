"""Pictures for checking: a track's line, direction, start and crossings; or where tracing gave up."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from trainview.arrays import Array
from trainview.loading.track_source import TrackSource
from trainview.outputs import atomic_write
from trainview.plan_view import START_COLOUR, PlanView, Plotter
from trainview.tracing.picture import read_picture
from trainview.tracing.trace import TraceError
from trainview.track.crossings import find_crossings

SIDE_PX = 1600  # the longer one
MARGIN = 0.05  # of that side, where there is no picture
SUPERSAMPLING = 2
LINE_POINTS = 6000
ARROWS = 32
TANGENT_STEP = 1e-4  # of the track's length, for a finite difference
FADE = 0.35  # towards grey, so that the marks show on both black and white
LINE_COLOUR, CROSSING_COLOUR = "#ff2d78", "#1f6fd0"

Projection = Callable[[Array], Array]
"""From (..., 3) metres to (..., 2) pixels."""


def write_overlay(source: TrackSource, path: Path) -> None:
    """Draw a track over its picture, or on white if it has none. Its crossings are numbered."""
    track = source.track
    plotter, project = _background(source)

    def pixels_at(distances: Array | float) -> Array:
        return project(track.position(np.asarray(distances)))

    def arrowhead(distance: float, size: float, colour: str) -> None:
        centre = pixels_at(distance)
        ahead = pixels_at(distance + TANGENT_STEP * track.length)
        plotter.arrowhead(centre, ahead - centre, size, colour)

    plotter.line(pixels_at(np.linspace(0, track.length, LINE_POINTS)), LINE_COLOUR, width=2)
    for distance in (np.arange(ARROWS) + 0.5) * track.length / ARROWS:
        arrowhead(distance, size=10, colour=LINE_COLOUR)
    for number, crossing in enumerate(find_crossings(track), 1):
        centre = pixels_at(crossing.first)
        plotter.circle(centre, radius=13, fill=CROSSING_COLOUR, rim="white", rim_width=1)
        plotter.number(centre, number, size=17, colour="white")
    plotter.circle(pixels_at(0), radius=18, fill=START_COLOUR, rim="white", rim_width=2)
    arrowhead(0, size=11, colour="white")
    _save(plotter, path)


def write_refusal(error: TraceError, path: Path) -> None:
    """Draw a ring round each place in the picture that stopped the tracing."""
    plotter, zoom = _faded_picture(error.path, error.page)
    for centre in _zoomed(error.places, zoom):
        plotter.circle(centre, radius=58, fill=None, rim="white", rim_width=12)
        plotter.circle(centre, radius=55, fill=None, rim=LINE_COLOUR, rim_width=6)
    _save(plotter, path)


def _background(source: TrackSource) -> tuple[Plotter, Projection]:
    placement = source.picture
    if placement is None:
        view = PlanView.from_points(source.track.points, SIDE_PX, MARGIN)
        return Plotter.from_view(view, "RGB", "white", SUPERSAMPLING), view.to_pixels
    plotter, zoom = _faded_picture(placement.path, placement.page)
    return plotter, lambda points: _zoomed(placement.to_pixels(points), zoom)


def _faded_picture(path: Path, page: int) -> tuple[Plotter, float]:
    """A plotter over the user's picture, and how many of its pixels span one of the file's."""
    picture = read_picture(path, page=page)
    zoom = SIDE_PX / max(picture.size)
    width, height = (round(side * zoom * SUPERSAMPLING) for side in picture.size)
    resized = picture.image.resize((width, height))
    faded = Image.blend(resized, Image.new("RGB", resized.size, "#909090"), FADE)
    return Plotter(faded, SUPERSAMPLING), zoom


def _zoomed(pixels: Array, zoom: float) -> Array:
    """A file's pixels count from the first pixel's centre, and the plotter's from its corner."""
    return (pixels + 0.5) * zoom


def _save(plotter: Plotter, path: Path) -> None:
    with atomic_write(path) as file:
        plotter.finish().save(file)
