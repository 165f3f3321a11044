"""The timeline's images. `em` is the text size in pixels. They are cached: do not change one."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count
from math import ceil, floor

import numpy as np
from PIL import Image, ImageDraw

from trainview import formatting
from trainview.fonts import font_for
from trainview.hud import text
from trainview.hud.messages import Loop
from trainview.hud.time_marks import Section, Span
from trainview.plan_view import Plotter
from trainview.scene.corners import Passing

Rgba = tuple[int, int, int, int]
Size = tuple[int, int]

CLEAR = (255, 255, 255, 0)
LAP_RGBA = (62, 74, 102, 255)
BEST_LAP_RGBA = (134, 78, 204, 255)  # purple, as on a timing screen
INVALID_LAP_RGBA = (38, 43, 58, 255)
LANE_RGBA = (34, 40, 56, 255)
TICK_RGBA = (122, 134, 160, 255)
SHOT_RGBA = (255, 196, 64, 255)
LOOP_RGBA = (84, 214, 178, 255)
LOOP_TINT_ALPHA = 44
TAG_RGBA, TAG_TEXT_RGBA = (226, 232, 244, 255), (12, 15, 24, 255)
PLAYHEAD_RGBA = (255, 255, 255, 255)

SMALL_TEXT_EM = 0.85
MIN_SMALL_TEXT_PX = 9
CLOCK_EM = 1.2
CORNER_RADIUS_EM = 0.2
GAP_EM = 0.4  # between a label and what is beside it
MIN_RULER_STEP_EM = 5.5  # room for the longest time
MIN_MARK_STEP_PX = 3  # marks any closer would be a grey smear
RULER_STEPS_S = {0.1: 5, 0.2: 4, 0.5: 5, 1: 5, 2: 4, 5: 5, 10: 5, 15: 3, 30: 6, 60: 6, 120: 4, 300: 5, 600: 5}
"""Round times between labels, and the number of ticks in each. Longer steps are multiples of the last."""
SUPERSAMPLING = 4

# Polygons, in ems from a button's centre.
PLAY = [[(-0.42, -0.6), (0.62, 0), (-0.42, 0.6)]]
PAUSE = [[(x, -0.55), (x + 0.32, -0.55), (x + 0.32, 0.55), (x, 0.55)] for x in (-0.46, 0.14)]


def clock_time(seconds: float, decimals: int) -> str:
    """As 0:07.36, 12:05 or 1:02:03.4."""
    whole, fraction = divmod(round(max(seconds, 0) * 10**decimals), 10**decimals)
    hours, minutes = divmod(whole // 60, 60)
    front = f"{hours}:{minutes:02}" if hours else f"{minutes}"
    return f"{front}:{whole % 60:02}" + (f".{fraction:0{decimals}}" if decimals else "")


def clock_width(em: int, longest: float) -> int:
    """The pixels that `clock` needs for times up to `longest` seconds."""
    return _clock_width(em, re.sub(r"\d", "0", clock_time(longest, 2)))


def hairline(em: int) -> int:
    """The width in pixels of the thinnest line."""
    return max(round(em / 16), 1)


@lru_cache(maxsize=16)
def block(rgba: Rgba) -> Image.Image:
    """One pixel, for a card to stretch."""
    return Image.new("RGBA", (1, 1), rgba)


@lru_cache(maxsize=2)
def play_button(size: Size, em: int, paused: bool) -> Image.Image:
    """It shows what a click would do."""
    polygons = np.array(PLAY if paused else PAUSE) * em + np.divide(size, 2)
    return _filled(size, polygons, text.TEXT_RGBA)


@lru_cache(maxsize=1)
def clock(size: Size, em: int, time: str, caption: str) -> Image.Image:
    """The time, over a dim caption."""
    image = Image.new("RGBA", size, CLEAR)
    middle = size[1] / 2
    font = font_for(time, round(CLOCK_EM * em))
    ImageDraw.Draw(image).text((0, round(middle + 0.05 * em)), time, text.TEXT_RGBA, font, anchor="ls")
    _stamp(image, _lettering(caption, em), 0, middle + 0.8 * em, text.DIM_TEXT_RGBA)
    return image


@lru_cache(maxsize=1)
def speed_control(size: Size, em: int, rate: float) -> Image.Image:
    """The rate between a minus and a plus, each in a third of the width."""
    width, height = size
    plotter = Plotter(Image.new("L", (SUPERSAMPLING * width, SUPERSAMPLING * height)), SUPERSAMPLING)
    minus, plus = np.array([[width // 8, height // 2], [width - width // 8, height // 2]])
    arm = 0.33 * em * np.array([[-1, 0], [1, 0]])
    for stroke in (minus + arm, plus + arm, plus + arm[:, ::-1]):
        plotter.line(stroke, 255, 0.12 * em)
    image = Image.new("RGBA", size, text.DIM_TEXT_RGBA)
    image.putalpha(plotter.finish())
    words = f"×{rate:g}" if rate >= 1 else f"×1/{1 / rate:g}"
    ImageDraw.Draw(image).text((width / 2, height / 2), words, text.TEXT_RGBA, font_for(words, em), "mm")
    return image


@lru_cache(maxsize=2)
def playhead(height: int, em: int) -> Image.Image:
    """A needle with a head, in the middle of its image."""
    needle = max(round(em / 7), 2)
    side = round(0.3 * em)
    width = needle + 2 * side
    head = [(0, 0), (width, 0), (width, 0.2 * em), (width / 2, 0.6 * em), (0, 0.2 * em)]
    image = _filled((width, height), [head], PLAYHEAD_RGBA)
    image.paste(PLAYHEAD_RGBA, (side, 0, side + needle, height))
    return image


@lru_cache(maxsize=1)
def tag(words: str, height: int, em: int) -> Image.Image:
    """Dark words on a light plate, which hides what is behind it."""
    lettering = _lettering(words, em)
    padding = round(text.PADDING_EM * em)
    image = text.plate(lettering.width + 2 * padding, height, CORNER_RADIUS_EM * em, TAG_RGBA)
    _stamp(image, lettering, padding, height / 2, TAG_TEXT_RGBA)
    return image


def ruler(size: Size, em: int, span: Span) -> Image.Image:
    """Ticks at round times, with a label at every few."""
    width, height = size
    image = Image.new("RGBA", size, CLEAR)
    least = MIN_RULER_STEP_EM * em * span.length / width
    longest = max(RULER_STEPS_S)
    step = next((step for step in RULER_STEPS_S if step >= least), longest * ceil(least / longest))
    ticks = RULER_STEPS_S.get(step, RULER_STEPS_S[longest])
    for index in range(ceil(span.start / step * ticks), floor(span.stop / step * ticks) + 1):
        t = index * step / ticks
        x = _column(span, t, width)
        is_labelled = index % ticks == 0
        image.paste(TICK_RGBA, (x, round(height * (0.25 if is_labelled else 0.82)), x + hairline(em), height))
        if is_labelled:
            label = _lettering(clock_time(t, int(step < 1)), em)
            if x + GAP_EM * em + label.width <= width:
                _stamp(image, label, x + GAP_EM * em, 0.42 * height, text.DIM_TEXT_RGBA)
    return image


def laps(size: Size, em: int, span: Span, sections: Sequence[Section]) -> Image.Image:
    """A clip for each lap, with as much of its name and time as fits. Narrow ones are numbered at round steps."""
    width, height = size
    image = Image.new("RGBA", size, CLEAR)
    clips = [
        (section, _column(span, section.start, width), _column(span, section.stop, width))
        for section in sections
        if section.number is not None
    ]
    for section, left, right in sorted(clips, key=lambda clip: clip[0].is_best):  # the best is never hidden
        gap = hairline(em) if right - left >= MIN_MARK_STEP_PX else 0
        clip_width = max(right - left - gap, 1)
        radius = min(CORNER_RADIUS_EM * em, clip_width / 6)
        image.alpha_composite(text.plate(clip_width, height, radius, _lap_rgba(section)), (left, 0))

    usual_width = max(float(np.median([right - left for _, left, right in clips] or [0])), 1 / len(sections))
    number_width = _lettering(str(len(sections) + 1), em).width + GAP_EM * em
    stride = next(step for step in _round_numbers() if step * usual_width >= number_width * min(step, 2))
    for section, left, right in clips:
        colour = text.DIM_TEXT_RGBA if section.lap and not section.lap.valid else text.TEXT_RGBA
        if stride == 1:
            _name_clip(image, section, left, right, em, colour)
        elif section.number and section.number % stride == 0:
            label = _lettering(str(section.number), em)
            x = min((left + right - label.width) / 2, width - label.width)
            _stamp(image, label, x, height / 2, colour)
    return image


def corners(size: Size, em: int, span: Span, passings: Sequence[Passing]) -> Image.Image:
    """A lane with a tick at each apex, and the corner's number wherever there is room for it."""
    width, height = size
    image = text.plate(width, height, CORNER_RADIUS_EM * em, LANE_RGBA)
    if len(passings) * MIN_MARK_STEP_PX > width:
        return image
    free_from = 0.0
    for t, corner in passings:
        x = _column(span, t, width)
        image.paste(TICK_RGBA, (x, round(0.78 * height), x + hairline(em), height))
        label = _lettering(f"T{corner.number}", em)
        left = min(max(x - label.width / 2, 0), width - label.width)
        if left >= free_from:
            _stamp(image, label, left, 0.42 * height, text.DIM_TEXT_RGBA)
            free_from = left + label.width + GAP_EM * em
    return image


def mark_shots(lane: Image.Image, em: int, span: Span, times: Iterable[float]) -> None:
    """Draw a wedge on a lane's top edge where each listed shot begins."""
    half = round(0.35 * em)
    wedge = _filled((2 * half, half + 1), [[(0, 0), (2 * half, 0), (half, half + 1)]], SHOT_RGBA)
    for t in times:
        if span.start <= t < span.stop:
            lane.alpha_composite(wedge, (_column(span, t, lane.width) - half, 0))


def mark_loop(lane: Image.Image, em: int, span: Span, loop: Loop) -> None:
    """Draw a bracket at the in and out points, and tint the lane between them."""
    start, stop = loop
    width, height = lane.size
    left = 0 if start is None else _column(span, start, width)
    right = width if stop is None else _column(span, stop, width)
    if stop is not None and right > left:
        tint = Image.new("RGBA", (right - left, height), (*LOOP_RGBA[:3], LOOP_TINT_ALPHA))
        lane.alpha_composite(tint, (left, 0))
    stroke = 2 * hairline(em)
    for t, x, inward in ((start, left, 1), (stop, right, -1)):
        if t is not None and span.start <= t <= span.stop:
            stem, serif = (sorted([x, x + inward * reach]) for reach in (stroke, round(GAP_EM * em)))
            lane.paste(LOOP_RGBA, (stem[0], 0, stem[1], height))
            for top in (0, height - stroke):
                lane.paste(LOOP_RGBA, (serif[0], top, serif[1], top + stroke))


def lap_names(section: Section) -> list[str]:
    """From the fullest to the shortest."""
    name = f"Lap {section.number}"
    names = [name, str(section.number)]
    if section.lap:
        names.insert(0, f"{name}  ·  {section.lap.reason or formatting.lap_time(section.lap.time)}")
    return names


@lru_cache(maxsize=1)
def _clock_width(em: int, pattern: str) -> int:
    time_width = font_for(pattern, round(CLOCK_EM * em)).getlength(pattern)
    return max(ceil(time_width), _lettering(f"of {pattern}", em).width)


def _name_clip(image: Image.Image, section: Section, left: int, right: int, em: int, colour: Rgba) -> None:
    for name in lap_names(section):
        label = _lettering(name, em)
        spare = right - left - label.width
        if spare >= GAP_EM * em * (1 if name.isdigit() else 2):
            _stamp(image, label, left + spare / 2, image.height / 2, colour)
            return


def _lap_rgba(section: Section) -> Rgba:
    if section.is_best:
        return BEST_LAP_RGBA
    return INVALID_LAP_RGBA if section.lap and not section.lap.valid else LAP_RGBA


def _round_numbers() -> Iterable[int]:
    """1, 5, 10, 50 and so on."""
    return (digit * 10**power for power in count() for digit in (1, 5))


def _column(span: Span, t: float, width: int) -> int:
    return round(span.share(t) * width)


@lru_cache(maxsize=512)
def _lettering(words: str, em: int) -> Image.Image:
    """The coverage of small text. A lane is drawn again for each lap of a drag, so its words are kept."""
    font = font_for(words, max(round(SMALL_TEXT_EM * em), MIN_SMALL_TEXT_PX))
    mask = Image.new("L", (max(ceil(font.getlength(words)), 1), 2 * em))
    digit_height = -font.getbbox("0", anchor="ls")[1]
    ImageDraw.Draw(mask).text((0, em + digit_height // 2), words, 255, font, anchor="ls")
    return mask


def _stamp(image: Image.Image, lettering: Image.Image, left: float, middle: float, colour: Rgba) -> None:
    ink = Image.new("RGBA", lettering.size, colour)
    ink.putalpha(lettering)
    image.alpha_composite(ink, (round(left), round(middle - lettering.height / 2)))


def _filled(size: Size, polygons: Iterable[Sequence[Sequence[float]]], colour: Rgba) -> Image.Image:
    """Polygons, in pixels, with smooth edges."""
    mask = Image.new("L", (SUPERSAMPLING * size[0], SUPERSAMPLING * size[1]))
    for polygon in polygons:
        ImageDraw.Draw(mask).polygon((SUPERSAMPLING * np.ravel(np.array(polygon)) - 0.5).tolist(), 255)
    image = Image.new("RGBA", size, colour)
    image.putalpha(mask.reduce(SUPERSAMPLING))
    return image
