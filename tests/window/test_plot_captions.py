"""The words on a plot can be read."""

import numpy as np
import pytest

import trainview as tv
from trainview.hud import stamps
from trainview.hud.context import HudContext, pane_rectangle
from trainview.hud.messages import Messages
from trainview.hud.plot_layout import panels_of
from trainview.hud.plot_painter import PlotPainter
from trainview.hud.plots import plotted_laps
from trainview.scene.view_state import ViewState

SIZE = (1280, 720)


@pytest.mark.parametrize("subject", [0, 1], ids=["ahead", "behind"])
def test_no_curve_crosses_the_caption_of_the_gap(subject, monkeypatch):
    scene = tv.load_scene("sprint-fast.csv", "sprint-slow.csv")
    view_state = ViewState(plots=True, subject=subject)
    layout = [(pane, pane_rectangle(pane.area, SIZE)) for pane in view_state.panes(scene, 16 / 9)]
    context = HudContext.from_layout(scene, 1, view_state, Messages(), SIZE, layout)
    laps = plotted_laps(context).all
    (panel,) = panels_of(context, len(laps))

    captioned = PlotPainter(scene, has_button=True).painting(0, panel, laps).pixels.astype(int)
    write = stamps.write
    monkeypatch.setattr(
        stamps, "write", lambda image, text, *rest: 0 if "behind" in text else write(image, text, *rest)
    )
    bare = PlotPainter(scene, has_button=True).painting(0, panel, laps).pixels.astype(int)

    is_caption = (captioned != bare).any(axis=-1)
    is_curve = np.ptp(bare[..., :3], axis=-1) > 50  # the grid is nearly grey
    assert is_caption.any() and is_curve.any()
    assert not (is_caption & is_curve).any()
