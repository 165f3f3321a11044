"""The followed run's pedals, steering and gear, where its log has them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np
from PIL import Image

from trainview.arrays import as_complex
from trainview.hud import stamps, text
from trainview.hud.axes import number
from trainview.hud.context import HudContext
from trainview.hud.stamps import Ink
from trainview.hud.text_widgets import Readout
from trainview.hud.widget import BOTTOM_LEFT, Card
from trainview.motion.channels import Channel
from trainview.scene.logs import DRIVER_INPUTS
from trainview.scene.replays import Replay

BAR_INKS = {"throttle": (74, 222, 128), "brake": (248, 92, 92), "steering": (232, 236, 244)}
TROUGH_INK = (58, 65, 82)
LABEL_INK, GEAR_INK = text.DIM_TEXT_RGBA[:3], text.TEXT_RGBA[:3]

LABEL_EM, BAR_EM, GEAR_EM = 4.1, 6, 2.6  # widths
LINE_EM, BAR_HEIGHT_EM = 1.1, 0.5
LABEL_SIZE_EM, GEAR_SIZE_EM = 0.82, 1.7
MIN_ROOM_EM = 13  # in a lower pane it would hide the car
TURN_SAMPLES = 20_000  # of a run, to tell which sign of its steering is left


@dataclass(frozen=True)
class Gauge:
    """A channel as a bar. It is empty at `rest`, and fills from its left end, or for steering from its middle."""

    channel: Channel
    rest: float
    full: float
    """The value that reaches the right end."""

    def span(self, t: float) -> tuple[float, float]:
        """The filled part's two ends, from 0 to 1."""
        share = float((self.channel.at(t) - self.rest) / (self.full - self.rest) * self.channel.covers(t))
        if self.channel.name != "steering":
            return 0, min(max(share, 0), 1)
        end = min(max(0.5 + share / 2, 0), 1)
        return min(end, 0.5), max(end, 0.5)


class Pedals:
    """Above the readout."""

    always_shown: ClassVar[bool] = False
    takes_pointer: ClassVar[bool] = True

    def __init__(self) -> None:
        self._gauges = lru_cache(maxsize=1)(gauges_of)

    def cards(self, context: HudContext) -> Iterator[Card]:
        replay, size = context.subject, context.text_size
        _, top, _, bottom = context.main_area
        if not isinstance(replay, Replay) or bottom - top < MIN_ROOM_EM * size:
            return
        gauges, gear = self._gauges(replay), replay.run.channels.get("gear")
        if not (gauges or gear):
            return
        t = min(max(context.t, 0), replay.period)
        bar = round(BAR_EM * size)
        spans = (gauge.span(t) for gauge in gauges)
        fills = tuple((round(start * bar), round(stop * bar)) for start, stop in spans)
        names = tuple(gauge.channel.name for gauge in gauges)
        image = _paint(names, fills, _gear_text(gear, t) if gear else "", size)
        for readout in Readout().cards(context):
            yield Card.from_anchor(image, BOTTOM_LEFT, readout.left, readout.top - context.inset // 2)


def gauges_of(replay: Replay) -> list[Gauge]:
    """A pedal in per cent goes from 0 to 100, and any other from its least to its most."""
    gauges = []
    for name in DRIVER_INPUTS:
        channel = replay.run.channels.get(name)
        if channel is None or not np.ptp(channel.values):
            continue
        low, high = float(channel.values.min()), float(channel.values.max())
        if name == "steering":
            gauges.append(_steering_gauge(replay, channel, low, high))
        elif channel.unit == "%" and high > 1:
            gauges.append(Gauge(channel, 0, 100))
        else:
            gauges.append(Gauge(channel, 0 if low < 0 < high else low, high))
    return gauges


def _steering_gauge(replay: Replay, channel: Channel, low: float, high: float) -> Gauge:
    """Loggers disagree on which way is positive, so the way that the run turns decides."""
    times = np.linspace(0, replay.period, min(len(replay.run.times), TURN_SAMPLES) + 1)
    steps = np.diff(as_complex(replay.run.position(times)[:, :2]))
    left_turns = (steps[1:] * steps[:-1].conj()).imag
    steering = channel.at(times[1:-1])
    is_left_positive = np.dot(steering - steering.mean(), left_turns) > 0
    rest = 0 if low <= 0 <= high else float(np.median(channel.values))  # such as a servo's pulse
    lock = max(high - rest, rest - low)
    return Gauge(channel, rest, rest - lock if is_left_positive else rest + lock)


def _gear_text(gear: Channel, t: float) -> str:
    return number(float(gear.at(t)) if gear.covers(t) else np.nan, 0)


@lru_cache(maxsize=1)
def _paint(names: tuple[str, ...], fills: tuple[tuple[int, int], ...], gear: str, size: int) -> Image.Image:
    """`fills` are each bar's two ends in pixels."""
    image = _background(names, bool(gear), size).copy()
    for index, (name, (start, stop)) in enumerate(zip(names, fills)):
        _fill_bar(image, size, index, len(names), start, stop, BAR_INKS[name])
    if gear:
        x = image.width - (GEAR_EM + text.PADDING_EM) * size / 2
        gear_size = round(GEAR_SIZE_EM * size) if len(gear) < 3 else size
        stamps.write_figures(image, gear, gear_size, GEAR_INK, x, image.height / 2 - 0.45 * size, 0.5)
    return image


@lru_cache(maxsize=2)
def _background(names: tuple[str, ...], has_gear: bool, size: int) -> Image.Image:
    width_em = text.PADDING_EM + (LABEL_EM + BAR_EM + text.PADDING_EM) * bool(names) + GEAR_EM * has_gear
    height_em = LINE_EM * max(len(names), 2.4 * has_gear) + text.PADDING_EM
    image = text.plate(round(width_em * size), round(height_em * size), text.CORNER_RADIUS_EM * size)
    small = round(LABEL_SIZE_EM * size)
    for index, name in enumerate(names):
        y = _line_middle(image, size, index, len(names))
        stamps.write(image, name, small, LABEL_INK, text.PADDING_EM * size, y, image.width)
        _fill_bar(image, size, index, len(names), 0, round(BAR_EM * size), TROUGH_INK)
    if has_gear:
        x = image.width - (GEAR_EM + text.PADDING_EM) * size / 2
        stamps.write(image, "gear", small, LABEL_INK, x, image.height / 2 + 0.8 * size, image.width, 0.5)
    return image


def _fill_bar(image: Image.Image, size: int, line: int, lines: int, start: int, stop: int, ink: Ink) -> None:
    left = round((text.PADDING_EM + LABEL_EM) * size)
    height = round(BAR_HEIGHT_EM * size)
    top = round(_line_middle(image, size, line, lines) - height / 2)
    image.paste(ink, (left + start, top, left + stop, top + height))


def _line_middle(image: Image.Image, size: int, line: int, lines: int) -> float:
    return image.height / 2 + (line - (lines - 1) / 2) * LINE_EM * size
