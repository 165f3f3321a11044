"""The legend for the colours of a run's line."""

from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar

from trainview.hud import text
from trainview.hud.context import HudContext
from trainview.hud.widget import TOP_RIGHT, Card
from trainview.scene.line_colours import ColourScale
from trainview.scene.scene import Scene

MIN_ROOM_EM = 36  # in a narrower area it would meet the pane's label


class Legend:
    """The colour ramp and the values at its ends, at the top right."""

    always_shown: ClassVar[bool] = False
    takes_pointer: ClassVar[bool] = True

    def __init__(self) -> None:
        self._scale = lru_cache(maxsize=1)(_colour_scale)

    def cards(self, context: HudContext) -> Iterator[Card]:
        if not context.scene.replays or context.main_width <= MIN_ROOM_EM * context.text_size:
            return
        kind = context.view_state.colouring(context.scene)
        scale = self._scale(context.scene, context.view_state.subject, kind)
        if scale:
            _, top, right, _ = context.main_area
            image = text.legend(scale.ramp, *scale.labels(context.scene.speed_unit), context.text_size)
            yield Card.from_anchor(image, TOP_RIGHT, right - context.inset, top + context.inset)


def _colour_scale(scene: Scene, subject: int, kind: str) -> ColourScale | None:
    return ColourScale.from_subject(scene.subjects[subject], kind)
