"""A stripe along the track, coloured by the followed run's speed or by the time that it gains and loses."""

import numpy as np

from trainview.colours import RAMPS, parse_colour
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.ribbons import Ribbon, Spine
from trainview.drawing.sprites import Sprite
from trainview.hud import text as lettering
from trainview.scene.replays import Replay
from trainview.track import polyline

REACH = 0.085  # car lengths to each side
LIFT = 0.012  # car lengths above the road


class Stripe:
    def __init__(self, canvas: Canvas, spine: Spine) -> None:
        """It lies on the first line, where runs are."""
        self._spine, self._batch = spine.of_line(0), Batch(canvas, "stripe", "veil")
        vertices = self._spine.swept(np.array([-REACH, REACH]), np.full(2, LIFT))
        self._ribbon = Ribbon(self._batch, vertices, side=np.array([[-1], [1]]))
        self._shown: object = None
        self._scale: tuple[str, str, str] | None = None
        self._legend = Sprite(canvas)

    def update(self, frame: FrameContext) -> None:
        subject, kind = frame.subject, frame.view_state.colouring(frame.scene)
        if self._shown != (subject, kind):
            self._shown = subject, kind
            self._scale = (
                self._paint(subject, kind) if isinstance(subject, Replay) and kind in RAMPS else None
            )
        self._ribbon.hide()
        self._legend.hide()
        if self._scale:
            self._ribbon.draw(frame.frusta)
            left, top, right, _ = frame.main_area
            if frame.view_state.overlay and right - left > 36 * frame.text_size:
                self._legend.show(lettering.legend, *self._scale, frame.text_size)
                self._legend.at(right - frame.inset, top + frame.inset, (1, 0))

    def _paint(self, replay: Replay, kind: str) -> tuple[str, str, str] | None:
        """Returns the ramp's name and the words for its ends."""
        shades = replay.shades(kind, self._spine.distances(replay.track))
        if shades is None or np.isnan(shades).all():
            return None
        low, high = np.nanpercentile(shades if kind == "speed" else np.abs(shades), [2, 98])
        low = low if kind == "speed" else -high
        share = (np.nan_to_num(shades) - low) / max(high - low, 1e-6 * high, 1e-12)
        ramp = np.array([parse_colour(colour) for colour in RAMPS[kind]])
        colours = polyline.interpolate(share, np.linspace(0, 1, len(ramp)), ramp)
        self._batch.change(colour=np.dstack([colours, ~np.isnan(shades)]).repeat(2, axis=1))
        return (kind, f"{low:.3g}", f"{high:.3g} m/s") if kind == "speed" else (kind, "gains", "loses")
