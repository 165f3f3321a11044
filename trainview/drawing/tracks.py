"""The lines themselves: decks with rails over a ground, or threads of light in space."""

import numpy as np

from trainview.arrays import Array, unit
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.ribbons import Ribbon, Spine
from trainview.scene.scene import Line, Scene
from trainview.scenery import barriers
from trainview.track import car

GAUGE, RAIL_WIDTH, RAIL_HEIGHT = 0.18, 0.014, 0.016  # car lengths; the rails' tops are the line itself
RAILS_FROM = 100  # pixels to a car length; further off, the rails painted on the deck are enough
BARRIERS_FROM = 22  # and the painted kerbs
RAILWAY, ROAD, CONCRETE, STEEL, BARRIER = range(5)  # surfaces, as deck.glsl knows them


class Decks:
    def __init__(self, canvas: Canvas, scene: Scene, spine: Spine) -> None:
        is_road = np.array([line.track.width is not None for line in scene.lines])[spine.line, None, None]
        half, top = spine.half_width[..., None], np.where(is_road, 0, -RAIL_HEIGHT)
        aside, above, facing = _box_section(-half, half, -car.DECK_DEPTH, top)
        surface = np.where(np.arange(8) < 2, np.where(is_road, ROAD, RAILWAY), CONCRETE)
        self._deck = _ribbon(canvas, spine, aside, above, facing, surface)

        sunk = np.where(is_road, -2 * RAIL_HEIGHT, 0)  # a road's rails are hidden inside its deck
        rails = [
            _box_section(x - RAIL_WIDTH / 2, x + RAIL_WIDTH / 2, sunk - RAIL_HEIGHT, sunk)
            for x in (-GAUGE / 2, GAUGE / 2)
        ]
        aside, above, facing = (
            np.concatenate([part[..., :6] for part in parts], axis=-1) for parts in zip(*rails)
        )
        self._rails = _ribbon(canvas, spine, aside, above, facing, np.array(STEEL))

    def update(self, frame: FrameContext) -> None:
        if frame.view_state.shows_lines(frame.scene):
            self._deck.draw(frame.frusta)
            self._rails.draw(frame.frusta, RAILS_FROM)
        else:
            self._deck.hide()
            self._rails.hide()


class Barriers:
    def __init__(self, canvas: Canvas, line: Line, spine: Spine) -> None:
        """Where there is none, it lies sunk in the deck."""
        at = spine.distances(line.track)
        tops = np.where(barriers.has_barrier(line.track, line.car_length, at), barriers.HEIGHT, -0.02)
        half, self._sides = spine.half_width[..., None] - 0.002, []
        for top, (right, left) in zip(
            np.split(tops, 2, axis=-1),
            ((-half, barriers.THICKNESS - half), (half - barriers.THICKNESS, half)),
        ):
            aside, above, facing = (part[..., :6] for part in _box_section(right, left, -0.03, top))
            self._sides.append(_ribbon(canvas, spine, aside, above, facing, np.array(BARRIER)))

    def update(self, frame: FrameContext) -> None:
        for side in self._sides:
            side.draw(frame.frusta, BARRIERS_FROM)


class Threads:
    def __init__(self, canvas: Canvas, scene: Scene, spine: Spine) -> None:
        colours = np.array([(line.trains or line.racers)[0].colour for line in scene.lines])[
            spine.line, None, None
        ]
        heading, side = unit(spine.axes[:, :, None, :, 0]), np.array([[-1], [1]])
        vertices = spine.swept(np.zeros(2), np.full(2, -RAIL_HEIGHT))
        self._ribbon = Ribbon(
            Batch(canvas, "thread", "veil"), vertices, heading=heading, side=side, colour=colours
        )

    def update(self, frame: FrameContext) -> None:
        if frame.view_state.shows_lines(frame.scene):
            self._ribbon.draw(frame.frusta)
        else:
            self._ribbon.hide()


def _box_section(
    right: Array | float, left: Array | float, bottom: Array | float, top: Array
) -> tuple[Array, ...]:
    """A rectangle's top, sides and bottom: each edge's offsets, and its normal as aside + i above."""
    aside = np.concatenate(
        np.broadcast_arrays(*np.atleast_1d(right, left, left, left, right, right, left, right)), -1
    )
    above = np.concatenate(
        np.broadcast_arrays(*np.atleast_1d(top, top, top, bottom, bottom, top, bottom, bottom)), -1
    )
    return aside, above, np.repeat([1j, 1, -1, -1j], 2)


def _ribbon(
    canvas: Canvas, spine: Spine, aside: Array, above: Array, facing: Array, surface: Array
) -> Ribbon:
    normals = unit(spine.swept(facing.real, facing.imag) - spine.points[:, :, None])
    place = np.stack(
        np.broadcast_arrays(spine.along[..., None], aside, spine.half_width[..., None], surface), -1
    )
    batch = Batch(canvas, "deck", "solid", laps=(1 / spine.along.max(), 0, 0, 0))
    return Ribbon(batch, spine.swept(aside, above), facing=normals, place=place)
