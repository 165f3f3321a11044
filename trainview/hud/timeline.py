"""The timeline: a bar under the cameras, with the clock, its controls, and two lanes to seek in.

The upper lane holds the whole scene, and the lower one the present lap. So an hour's log can be crossed in
one drag, and a corner can still be found in it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, Self

from PIL import Image

from trainview.cameras.layouts import Rectangle
from trainview.hud import timeline_images as images
from trainview.hud.context import HudContext
from trainview.hud.controls import Gesture, Response
from trainview.hud.messages import Loop, Transport
from trainview.hud.time_marks import Span, passings_in, section_at, sections_of
from trainview.hud.widget import TOP, Card
from trainview.scene.scene import Scene

BAR_RGBA = (12, 15, 24, 255)
PRESENT_LAP_RGBA = (255, 255, 255, 46)
HOVER_RGBA = (255, 255, 255, 130)

BUTTON_EM = 3
CLOCK_GAP_EM = 0.8
SPEED_EM = 7.2
MARGIN_EM = 0.4  # above and below the lanes
LANE_GAP_EM = 0.2
WHEEL_STEP = 0.005  # of a lane, for each notch
MIN_CLOCK_ROOM_S = 600  # room for two digits of minutes, so that the lanes of trains seldom shift


@dataclass(frozen=True)
class Lane:
    """A span of time, laid across some pixels."""

    span: Span
    area: Rectangle

    def column(self, t: float) -> int:
        left, _, right, _ = self.area
        return round(left + self.span.share(t) * (right - left))

    def time(self, column: int) -> float:
        left, _, right, _ = self.area
        return self.span.at((column - left) / (right - left))

    def stretch(self, span: Span, rgba: images.Rgba, height: int | None = None) -> Card:
        """A colour over a part of it; with a height, only along its bottom edge."""
        _, top, _, bottom = self.area
        top = bottom - height if height else top
        return _block(rgba, (self.column(span.start), top, self.column(span.stop), bottom))


@dataclass(frozen=True, kw_only=True)
class Parts:
    """Where each part of the bar is."""

    bar: Rectangle
    button: Rectangle
    clock: Rectangle
    whole: Lane
    lap: Lane
    speed: Rectangle

    @classmethod
    def from_context(cls, context: HudContext, bar: Rectangle) -> Self:
        left, top, right, bottom = bar
        em = context.text_size
        duration = context.scene.duration
        clock_left = left + BUTTON_EM * em
        clock_width = images.clock_width(em, max(duration or context.t, MIN_CLOCK_ROOM_S))
        lanes_left = clock_left + clock_width + round(CLOCK_GAP_EM * em)
        lanes_right = right - round(SPEED_EM * em)
        margin = round(MARGIN_EM * em)
        height = (bottom - top - 2 * margin - round(LANE_GAP_EM * em)) // 2
        lap = section_at(context.scene, context.view_state.subject, context.t)
        whole = Span(0, duration) if duration else lap
        return cls(
            bar=bar,
            button=(left, top, clock_left, bottom),
            clock=(clock_left, top, lanes_left, bottom),
            whole=Lane(whole, (lanes_left, top + margin, lanes_right, top + margin + height)),
            lap=Lane(lap, (lanes_left, bottom - margin - height, lanes_right, bottom - margin)),
            speed=(lanes_right + margin, top, right - margin, bottom),
        )

    def lane_at(self, x: int, y: int) -> Lane | None:
        """The margins count as the nearer lane, so that they are easy to hit."""
        left, _, right, _ = self.whole.area
        _, top, _, bottom = self.bar
        if not _contains((left, top, right + 1, bottom), x, y):
            return None
        return self.whole if y < self.lap.area[1] else self.lap


class Timeline:
    """Only a window has it. The lanes' images are cached, so a frame draws only the clock anew."""

    always_shown: ClassVar[bool] = False
    takes_pointer: ClassVar[bool] = True

    def __init__(self) -> None:
        self._whole_image = lru_cache(maxsize=1)(_draw_whole)
        self._lap_image = lru_cache(maxsize=1)(_draw_lap)

    def cards(self, context: HudContext) -> Iterator[Card]:
        transport = context.messages.transport
        if transport and context.timeline_area:
            parts = Parts.from_context(context, context.timeline_area)
            cards = [
                *_controls(context, parts, transport),
                *self._lanes(context, parts, transport),
                *_playheads(context, parts),
                *_preview(context, parts, transport),
            ]
            yield from (replace(card, opacity=transport.opacity) for card in cards)

    def respond(self, context: HudContext, gesture: Gesture) -> Response:
        transport = context.messages.transport
        if not transport or not context.timeline_area:
            return Response()
        parts = Parts.from_context(context, context.timeline_area)
        notches = {"wheel up": 1, "wheel down": -1}.get(gesture.kind, 0)
        if lane := parts.lane_at(*gesture.pressed_at):
            if not notches:
                return Response(t=lane.time(gesture.x))
            return Response(t=context.t + notches * WHEEL_STEP * lane.span.length)
        if gesture.kind == "press" and _contains(parts.button, gesture.x, gesture.y):
            return Response(paused=not transport.paused)
        if gesture.kind != "drag" and _contains(parts.speed, gesture.x, gesture.y):
            left, _, right, _ = parts.speed
            doublings = notches or 3 * (gesture.x - left) // (right - left) - 1  # −, the rate, and +
            return Response(rate=transport.rate * 2**doublings if doublings else 1)
        return Response()

    def _lanes(self, context: HudContext, parts: Parts, transport: Transport) -> Iterator[Card]:
        for lane, draw in ((parts.whole, self._whole_image), (parts.lap, self._lap_image)):
            image = draw(context.scene, context.view_state.subject, lane, context.text_size, transport.loop)
            yield Card(image, *lane.area[:2])
        if _has_laps(context.scene, context.view_state.subject):
            yield parts.whole.stretch(parts.lap.span, PRESENT_LAP_RGBA)
        red, green, blue = (round(255 * channel) for channel in context.subject.colour)
        played = Span(parts.lap.span.start, context.t)
        yield parts.lap.stretch(played, (red, green, blue, 255), 2 * images.hairline(context.text_size))


def _controls(context: HudContext, parts: Parts, transport: Transport) -> Iterator[Card]:
    em = context.text_size
    duration = context.scene.duration
    if duration:
        caption = f"of {images.clock_time(duration, 2)}"
    else:
        number = section_at(context.scene, context.view_state.subject, context.t).number
        caption = f"Lap {number}" if number else ""
    time = images.clock_time(min(context.t, duration or context.t), 2)
    yield _block(BAR_RGBA, parts.bar)
    yield Card(images.play_button(_size(parts.button), em, transport.paused), *parts.button[:2])
    yield Card(images.clock(_size(parts.clock), em, time, caption), *parts.clock[:2])
    yield Card(images.speed_control(_size(parts.speed), em, transport.rate), *parts.speed[:2])


def _playheads(context: HudContext, parts: Parts) -> Iterator[Card]:
    """One in each lane; or one across both, if they show the same span."""
    if _has_laps(context.scene, context.view_state.subject):
        needles = [(lane, lane.area[1], lane.area[3]) for lane in (parts.whole, parts.lap)]
    else:
        needles = [(parts.whole, parts.whole.area[1], parts.lap.area[3])]
    for lane, top, bottom in needles:
        yield Card.from_anchor(
            images.playhead(bottom - top, context.text_size), TOP, lane.column(context.t), top
        )


def _preview(context: HudContext, parts: Parts, transport: Transport) -> Iterator[Card]:
    """Where a click would go: a line under the pointer, and its time and lap in the other lane."""
    lane = transport.hover and parts.lane_at(*transport.hover)
    if not transport.hover or not lane:
        return
    x, _ = transport.hover
    t = lane.time(x)
    words = images.clock_time(t, 2)
    section = section_at(context.scene, context.view_state.subject, t)
    if section.number is not None:
        words += f"  ·  {images.lap_names(section)[0]}"
    other = parts.lap if lane is parts.whole else parts.whole
    tag = images.tag(words, _size(other.area)[1], context.text_size)
    left, top, right, bottom = lane.area
    yield _block(HOVER_RGBA, (x, top, x + images.hairline(context.text_size), bottom))
    yield Card(tag, max(min(x - tag.width // 2, right - tag.width), left), other.area[1])


def _has_laps(scene: Scene, subject: int) -> bool:
    return len(sections_of(scene, subject)) > 1


def _draw_whole(scene: Scene, subject: int, lane: Lane, em: int, loop: Loop) -> Image.Image:
    if not _has_laps(scene, subject):
        return images.ruler(_size(lane.area), em, lane.span)
    image = images.laps(_size(lane.area), em, lane.span, sections_of(scene, subject))
    return _marked(image, scene, lane, em, loop)


def _draw_lap(scene: Scene, subject: int, lane: Lane, em: int, loop: Loop) -> Image.Image:
    image = images.corners(_size(lane.area), em, lane.span, passings_in(scene, subject, lane.span))
    return _marked(image, scene, lane, em, loop)


def _marked(image: Image.Image, scene: Scene, lane: Lane, em: int, loop: Loop) -> Image.Image:
    images.mark_shots(image, em, lane.span, (shot.at for shot in scene.shots))
    images.mark_loop(image, em, lane.span, loop)
    return image


def _block(rgba: images.Rgba, area: Rectangle) -> Card:
    return Card(images.block(rgba), area[0], area[1], stretched_to=_size(area))


def _size(area: Rectangle) -> tuple[int, int]:
    left, top, right, bottom = area
    return right - left, bottom - top


def _contains(area: Rectangle, x: int, y: int) -> bool:
    left, top, right, bottom = area
    return left <= x < right and top <= y < bottom
