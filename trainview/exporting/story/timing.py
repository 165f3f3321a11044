"""When a story's shots begin and end, in the scene's seconds, and how fast they play."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from trainview.exporting.story.chapters import Chapter
from trainview.options.cameras import MAX_SHOT_SPEED, MIN_SHOT_SPEED
from trainview.scene.replays import Replay

# Seconds of video. With one to three chapters, a story lasts from 32.5 to 44 s.
OPENING_S = 5
ENDING_S = 7.5
CHAPTER_S = {1: 20, 2: 14, 3: 10.5}  # each, by their count

MAX_CHAPTER_SPEED = 0.6  # it is still clearly slow motion
MAX_OVERRUN = 1.25  # of that speed: a little faster is better than a cut in the middle of a corner
MARGIN_SHARE = 0.12  # of a chapter's action, which is shown before it and again after it
MIN_MARGIN_CARS = 2.5  # so that the cars are seen to arrive even at a very short corner
AFTER_CLIMAX_SHARE = 0.15  # of a chapter's time, at least
FIRST_PART_SHARE = 0.4  # of a chapter that is cut in two
MIN_OPENING_TICKS = 10  # even if a corner starts at the line, so that the camera has time to move
TICK_DECIMALS = 3
TICK_S = 10**-TICK_DECIMALS  # times are rounded to this, and no shot is shorter


class Cut(NamedTuple):
    """A span of the scene's time, and the speed at which it is shown."""

    at: float
    until: float
    speed: float

    @classmethod
    def lasting(cls, seconds: float, at: float, until: float) -> Self:
        """The span in this many seconds of video. Its numbers are rounded, because people will edit them."""
        at = round(at, TICK_DECIMALS)
        until = round(max(until, at + TICK_S), TICK_DECIMALS)
        return cls(at, until, max(float(f"{(until - at) / seconds:.3g}"), MIN_SHOT_SPEED))


class Timing(NamedTuple):
    """A story's cuts, which follow one another in the scene's time."""

    opening: Cut
    chapters: list[list[Cut]]
    ending: Cut


def story_timing(chapters: Sequence[Chapter], followed: Replay, duration: float) -> Timing:
    """The opening runs from the start to the first chapter, and the ending from the last one to `duration`."""
    seconds = CHAPTER_S[len(chapters)]
    times = [_times(chapter, followed, seconds) for chapter in chapters]
    begins, climaxes, ends = map(list, zip(*times))
    for before, after in pairwise(range(len(chapters))):
        if ends[before] > begins[after]:  # neighbours share what lies between them
            ends[before] = begins[after] = max((ends[before] + begins[after]) / 2, climaxes[before])
    begins[0] = max(begins[0], MIN_OPENING_TICKS * TICK_S)
    ends[-1] = min(ends[-1], duration - 2 * TICK_S)

    cuts = [_cuts(begin, end, seconds) for begin, end in zip(begins, ends)]
    opening = Cut.lasting(OPENING_S, 0, min(begins[0], OPENING_S * MAX_SHOT_SPEED))
    ending = Cut.lasting(ENDING_S, max(ends[-1], duration - ENDING_S * MAX_SHOT_SPEED), duration - TICK_S / 2)
    return Timing(opening, cuts, ending)


def _times(chapter: Chapter, followed: Replay, seconds: float) -> tuple[float, float, float]:
    """When a chapter begins, reaches its climax and ends. A long exit is left out, to keep the motion slow."""
    trace = followed.best.trace
    first, last = chapter.action
    begin, climax, end = trace.log_time_at([first, chapter.climax, last]).tolist()
    room = MAX_CHAPTER_SPEED * seconds
    margin = MARGIN_SHARE * min(end - begin, room)
    margin_m = MIN_MARGIN_CARS * followed.car_length
    earliest, latest = trace.log_time_at([first - margin_m, last + margin_m]).tolist()
    begin = max(min(begin - margin, earliest), 0)
    end = max(end + margin, latest)
    end = min(end, max(begin + room, climax + AFTER_CLIMAX_SHARE * room), followed.period)
    return begin, climax, end


def _cuts(begin: float, end: float, seconds: float) -> list[Cut]:
    """One; or if it would not be slow motion, its first part and its last."""
    room = MAX_CHAPTER_SPEED * seconds
    if end - begin <= MAX_OVERRUN * room:
        return [Cut.lasting(seconds, begin, end)]
    first, last = FIRST_PART_SHARE, 1 - FIRST_PART_SHARE
    return [
        Cut.lasting(first * seconds, begin, begin + first * room),
        Cut.lasting(last * seconds, end - last * room, end),
    ]
