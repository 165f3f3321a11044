from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import trainview as tv
from trainview.drawing import sprites
from trainview.hud import text
from trainview.hud.context import HudContext
from trainview.hud.display import Hud
from trainview.hud.legend import Legend
from trainview.hud.messages import Messages
from trainview.hud.minimap import Minimap
from trainview.hud.text_widgets import Help, Notice, PaneLabels, Readout
from trainview.scene.view_state import ViewState
from trainview.window.keys import Keymap

SIZES = [(854, 480), (1920, 1080), (3840, 2160), (720, 1280)]
EVERYTHING = Messages(
    rig_keys=(("director", "9"),), headline="0:12.34", notice="銀河鉄道", notice_opacity=1, help=Keymap().help
)


def context(scene, size=(1280, 720), messages=None, t=1, **choices):
    view_state = ViewState(**choices)
    panes = scene.cameras.panes(view_state.view, view_state.main, size[0] / size[1])
    layout = [(pane, tuple(round(part * side) for part, side in zip(pane.area, size * 2))) for pane in panes]
    return HudContext.from_layout(scene, t, view_state, messages or Messages(), size, layout)


def box(card):
    return card.left, card.top, card.left + card.image.width, card.top + card.image.height


def centre(card):
    return card.left + card.image.width // 2, card.top + card.image.height // 2


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("view", ["all", "quad1", "director"])
def test_cards_stay_in_the_picture_and_the_lasting_ones_do_not_overlap(robotrace, size, view):
    cards = list(Hud().layout(context(robotrace, size, EVERYTHING, t=8, view=view)))
    assert {Minimap, Readout, PaneLabels, Notice, Help} <= {type(widget) for widget, _ in cards}
    boxes = np.array([box(card) for _, card in cards])
    assert (boxes >= 0).all() and (boxes[:, 2:] <= size).all()
    lasting = [box(card) for widget, card in cards if isinstance(widget, Minimap | Readout | PaneLabels)]
    for first, second in combinations(lasting, 2):
        assert (np.minimum(first[2:], second[2:]) <= np.maximum(first[:2], second[:2])).any()


def test_only_notices_and_help_stay_when_the_overlay_is_off(robotrace):
    cards = Hud().layout(context(robotrace, messages=EVERYTHING, overlay=False))
    assert [type(widget) for widget, _ in cards] == [Notice, Help]


def test_cards_do_not_depend_on_earlier_frames(robotrace, ocean):
    def contents(hud):
        return [(box(card), card.image.tobytes()) for _, card in hud.layout(context(robotrace))]

    used = Hud()
    for earlier in (context(robotrace, (200, 900), t=9, subject=1), context(ocean, messages=EVERYTHING)):
        list(used.layout(earlier))
    assert contents(used) == contents(Hud())


def test_the_minimap_is_hit_to_its_very_edges(robotrace):
    hud, shown = Hud(), context(robotrace)
    (card,) = Minimap().cards(shown)
    left, top, right, bottom = box(card)
    hit = hud.hit_test(shown, left, top)
    assert isinstance(hit.widget, Minimap) and hit.position == (0, 0)
    assert hud.hit_test(shown, right - 1, bottom - 1)
    for outside in ((left - 1, top), (left, top - 1), (right, top), (left, bottom)):
        assert hud.hit_test(shown, *outside) is None
    assert hud.hit_test(context(robotrace, overlay=False), left, top) is None


def test_labels_and_notices_let_a_click_through_and_the_help_does_not(robotrace):
    hud, shown = Hud(), context(robotrace, messages=replace(EVERYTHING, help=()))
    for card in [*PaneLabels().cards(shown), *Notice().cards(shown)]:
        assert hud.hit_test(shown, *centre(card)) is None
    assert isinstance(hud.hit_test(context(robotrace, messages=EVERYTHING), 640, 360).widget, Help)


@pytest.mark.parametrize("t", [0, 3, 11])
def test_the_subjects_dot_is_on_the_minimaps_line(robotrace, t):
    (card,) = Minimap().cards(context(robotrace, (3840, 2160), t=t))
    red, *_ = card.image.getpixel(tuple(card.dots.centres[-1].astype(int)))
    assert red > 150


def test_the_legend_follows_the_colouring_of_a_run(robotrace):
    race, legend = tv.load_scene("sprint", run=["sprint-fast.csv", "sprint-slow.csv"]), Legend()
    (speed,) = legend.cards(context(race, colour_by="speed"))
    (gap,) = legend.cards(context(race, colour_by="gap"))
    assert gap.image == text.legend("gap", "gains", "loses", 13) != speed.image
    assert isinstance(Hud().hit_test(context(race), *centre(speed)).widget, Legend)
    assert not [*legend.cards(context(race, colour_by="none")), *legend.cards(context(robotrace))]


def test_long_text_wraps_with_or_without_spaces():
    for words in ("a long message " * 6, "銀河鉄道" * 12):
        image = text.label(words, 13, 200)
        assert image.width <= 200 and image.height > 2 * text.label("a", 13, 200).height


def test_only_images_that_change_are_uploaded(robotrace, monkeypatch):
    uploads = []
    upload = sprites.texture
    monkeypatch.setattr(sprites, "texture", lambda pixels, **how: uploads.append(1) or upload(pixels, **how))
    with tv.Renderer(robotrace, size=(854, 480)) as renderer:
        renderer.draw(1)
        assert len(uploads) == 10  # eight labels, the readout and the minimap
        for count in range(1, 31):
            renderer.messages = Messages(status=f"frame {count}")
            renderer.draw(1 + count / 30)
    assert len(uploads) == 10 + 30


@pytest.mark.parametrize("choices", [{"view": "overview"}, {"view": "director"}])
def test_no_minimap_covers_the_overview(robotrace, choices):
    assert not list(Minimap().cards(context(robotrace, **choices)))
