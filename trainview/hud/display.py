"""The table of widgets, and the HUD that they make together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from trainview.hud.captions import Caption, Title
from trainview.hud.context import HudContext
from trainview.hud.legend import Legend
from trainview.hud.minimap import Minimap
from trainview.hud.pedals import Pedals
from trainview.hud.plot_list import PlotList
from trainview.hud.plots import Plots
from trainview.hud.shot_cards import MarkLabels, ShotNotes, ShotTable
from trainview.hud.text_widgets import Headline, Help, Notice, PaneLabels, Readout
from trainview.hud.timeline import Timeline
from trainview.hud.widget import Card, Widget

# From back to front.
WIDGETS: tuple[Callable[[], Widget], ...] = (
    MarkLabels,
    Plots,
    Legend,
    Minimap,
    PaneLabels,
    Readout,
    Pedals,
    ShotNotes,
    ShotTable,
    Caption,
    Title,
    Timeline,
    Headline,
    PlotList,
    Notice,
    Help,
)
# The scene's option that can switch each of these off.
SWITCHES: dict[type, str] = {
    Legend: "legend",
    Minimap: "minimap",
    PaneLabels: "labels",
    Readout: "readout",
    Pedals: "pedals",
    Caption: "captions",
}


@dataclass(frozen=True)
class Hit:
    """A widget under the pointer."""

    widget: Widget
    position: tuple[int, int]
    """Pixels from the top left corner of its card."""


class Hud:
    """One of each widget. Drawing and hit-testing share one layout, so they cannot disagree."""

    def __init__(self) -> None:
        self._widgets = [make() for make in WIDGETS]

    def layout(self, context: HudContext) -> Iterator[tuple[Widget, Card]]:
        """Every card with its widget, from back to front."""
        for widget in self._widgets:
            if _is_shown(widget, context):
                for card in widget.cards(context):
                    yield widget, card

    def hit_test(self, context: HudContext, x: int, y: int) -> Hit | None:
        """The frontmost widget that takes the pointer at this pixel."""
        for widget, card in reversed(list(self.layout(context))):
            if widget.takes_pointer and card.contains(x, y):
                return Hit(widget, (x - card.left, y - card.top))
        return None


def _is_shown(widget: Widget, context: HudContext) -> bool:
    switch = SWITCHES.get(type(widget))
    if widget.always_shown:
        return not switch or getattr(context.scene.spec, switch) is not False
    return context.shows(switch) if switch else context.view_state.overlay
