"""The ground, and the shadows on it.

Nothing is ever below the ground, so it is drawn first and with no depth, where it cannot z-fight. Shadows are
soft-edged patches: the things that cast them, pressed flat along the sun's rays.
"""

import numpy as np
from PIL import Image

from trainview.arrays import UP, Array, cross, norm, unit
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import OVERLAY, Canvas
from trainview.drawing.frame import FrameContext, Space
from trainview.drawing.ribbons import Ribbon, Spine
from trainview.drawing.textures import texture
from trainview.geometry.placement import Placement
from trainview.geometry.primitives import FANS, POLES, SQUARE, SQUARE_TRIANGLES, placed
from trainview.scene.instances import InstanceGroup
from trainview.scenery.boxes import Boxes
from trainview.track import car

SUN = unit(np.array([0.45, -0.35, 0.82]))  # where the bundled day sky has it
TILES = 16  # along each side of a picture
PENUMBRA = 0.06  # car lengths by which a shadow's soft edge widens it
BLUR = 2.0  # pixels by which a soft shadow may be off
FAINTEST = 12  # pixels to a car length, below which a pillar's shadow is not worth its triangles
CONTACT_FROM = 25  # and likewise a car's
# A racer is wider.
CONTACT = np.array([np.c_[SQUARE * [0.64, half], [0.006 - car.HEIGHT / 2] * 4] for half in (0.24, 0.34)])
ON_GROUND = (0.34, 1, 0, 0)


class Ground:
    def __init__(self, canvas: Canvas, level: float) -> None:
        self._batch = Batch(canvas, "ground", "backdrop", level=(level, 0, 0, 0))
        self._batch.load(POLES)
        for pane in range(OVERLAY):
            self._batch.draw(pane, FANS[:4])

    def update(self, frame: FrameContext) -> None:
        """It is the same in every frame."""


class Sheet:
    """The picture that a line was traced from, lying under it."""

    def __init__(
        self, canvas: Canvas, level: float, picture: Image.Image, placement: Placement, space: Space
    ) -> None:
        # Small tiles keep their depth exact when they are clipped, which one huge square would not.
        cells = np.indices((TILES, TILES)).reshape(2, -1).T[:, None]
        uv = (cells + (SQUARE + 1) / 2) / TILES
        plan = (placement.to_world(uv * placement.size - 0.5) - space.origin[:2]) / space.unit
        corners = np.dstack([plan, np.full(plan.shape[:2], level)])
        self._centres, self._radius = corners.mean(axis=1), float(norm(corners[0, 0] - corners[0, 2])) / 2
        self._batch = Batch(canvas, "sheet", "veil")
        self._batch.load(corners, uv=uv)
        painted = texture(np.asarray(picture.convert("RGBA")), mipmap=True)
        for pane in range(OVERLAY):
            self._batch.paint(pane, painted)

    def update(self, frame: FrameContext) -> None:
        self._batch.draw_items(frame.frusta.scales(self._centres, self._radius) > 0, SQUARE_TRIANGLES)


class Shadows:
    def __init__(self, canvas: Canvas, level: float, spine: Spine, pillars: Boxes, space: Space) -> None:
        self._level = level
        edges = spine.swept((spine.half_width[..., None] + PENUMBRA) * [-1, 1], np.zeros(2))
        soft = np.stack(np.broadcast_arrays([-1, 1], 0, 2 * PENUMBRA / spine.half_width[..., None]), axis=-1)
        self._decks = Ribbon(
            Batch(canvas, "shadow", "veil", depth=ON_GROUND), self._cast(edges), BLUR, place=soft
        )

        half_extents = pillars.half_extents / space.unit
        sideways = unit(cross(UP, SUN))
        girth = (np.abs(sideways @ pillars.axes) * half_extents).sum(axis=1) + PENUMBRA / 2
        upright = (
            SQUARE[:, :1] * sideways * girth[:, None, None] + SQUARE[:, 1:] * UP * half_extents[:, None, 2:]
        )
        corners = self._cast(space(pillars.centres)[:, None] + upright)
        self._pillars = Batch(canvas, "shadow", "veil", depth=ON_GROUND)
        self._pillar_centres = corners.mean(axis=1)
        self._pillar_radii = norm(corners[:, 0] - self._pillar_centres)
        self._pillars.load(corners, place=np.tile(np.c_[SQUARE * [1, 0], [0.6] * 4], (len(corners), 1)))
        self._cars = Batch(canvas, "shadow", "veil", depth=(0.6, 0, 0, 0))

    def update(self, frame: FrameContext) -> None:
        frusta = frame.frusta
        if frame.view_state.shows_lines(frame.scene) and not frame.scene.sea:  # water blurs them away
            self._decks.draw(frusta)
            seen = frusta.scales(self._pillar_centres, self._pillar_radii) > FAINTEST
            self._pillars.draw_items(seen, SQUARE_TRIANGLES)
        else:
            self._decks.hide()
            self._pillars.hide()

        # A car shades the deck under it, which is what seats it on the line.
        seen = (
            (frame.car_pixels > CONTACT_FROM)
            & (frame.car_opacities == 1)
            & frame.view_state.shows_lines(frame.scene)
        )
        used = seen.any(axis=0)
        under = placed(
            CONTACT[frame.scene.fleet.is_racer[used].astype(int)],
            frame.cars.positions[used],
            frame.cars.axes[used],
        )
        self._cars.load(under, place=np.tile(np.c_[SQUARE, [0.5] * 4], (len(under), 1)))
        self._cars.draw_items(seen[:, used], SQUARE_TRIANGLES)

    def _cast(self, points: Array) -> Array:
        return points - SUN * (points[..., 2:] - self._level) / SUN[2]


class Blobs:
    """Round shadows under bodies that leave the ground, by which their height is judged."""

    def __init__(self, canvas: Canvas, group: InstanceGroup) -> None:
        self._troupe, self._batch = group, Batch(canvas, "shadow", "veil", depth=(0.5, 0, 0, 0))

    def update(self, frame: FrameContext) -> None:
        sizes, middles = self._troupe.sizes, self._troupe.animator.shadows(frame.t)
        assert middles is not None
        corners = middles[:, None] + 0.28 * sizes[:, None, None] * np.c_[SQUARE, np.zeros(4)]
        floor = frame.scene.scenery.floor
        on_land = middles[:, 2:] < floor(middles)[:, None] + 0.01 * sizes[:, None]
        corners[..., 2] = np.where(on_land, floor(corners), corners[..., 2]) + 0.04 * sizes[:, None]
        self._batch.load(frame.space(corners), place=np.tile(np.c_[SQUARE, np.ones(4)], (len(corners), 1)))
        self._batch.draw_items(np.ones((len(frame.frusta), len(corners)), bool), SQUARE_TRIANGLES)
