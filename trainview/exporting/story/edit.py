"""A story as shots: the opening, the chapters and the closing table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from trainview.analysis.wording import distance_decimals
from trainview.cameras.layouts import plots_top
from trainview.cameras.rigs import OVERVIEW
from trainview.exporting.story.chapters import Chapter, Story
from trainview.exporting.story.closing import with_outcome
from trainview.exporting.story.framing import framed
from trainview.exporting.story.timing import TICK_DECIMALS, TICK_S, Cut, story_timing
from trainview.loading.compared_scene import compared_scene
from trainview.loading.comparing import LoadedComparison
from trainview.options.cameras import MarkSpec, ShotSpec
from trainview.options.overrides import given_values
from trainview.options.scenes import LookOptions
from trainview.scene.plots import GAP, MIN_SPAN, SPEED
from trainview.scene.replays import Replay
from trainview.scene.scene import Scene

# Both stand out from asphalt, kerbs and a black board, and the colour-blind can tell them apart.
REFERENCE_COLOUR, LAP_COLOUR = "#ffb020", "#20b8ff"
MAX_CHANNELS = 2  # under the speed and the gap. With more, the cameras would have too little room
MIN_STRETCH_LAPS = 4 * MIN_SPAN  # so that it can still be plotted when its ends are rounded
MIN_SHIFT_S = 0.005  # cars that are closer than this are level already
OPENING_ZOOM = 0.84  # it leaves room for the lap times
FAR_ZOOM = 0.55  # from which the camera comes closer, if the cars hardly move in the opening
MIN_OPENING_LAPS = 0.1  # over less of the lap than this, they hardly move


def story_scene(loaded: LoadedComparison, look: LookOptions, size: tuple[int, int]) -> Scene:
    """The scene whose shots tell the story. Its cameras are chosen for a picture of this size."""
    story = Story.from_comparison(loaded.comparison, loaded.speed_unit)
    keys = given_values(look) | {"colour_by": "none"}  # the road is kept for the runs' own lines
    colours = [LAP_COLOUR if entry is story.lap else REFERENCE_COLOUR for entry in story.entries]
    stage = compared_scene(loaded, story.entries, colours, **keys)
    edit = _Edit(story, stage, _plots(story, loaded.channels), size[0] / size[1])
    return compared_scene(
        loaded, story.entries, colours, follow=edit.follow, shot=tuple(edit.shots()), **keys
    )


def _plots(story: Story, chosen: Sequence[str] | None) -> tuple[str, ...]:
    """The speed and the gap; and the user's channels, or else one pedal."""
    channels = _pedal(story) if chosen is None else chosen[:MAX_CHANNELS]
    return SPEED, *([GAP] if story.index else []), *channels


def _pedal(story: Story) -> list[str]:
    """The brake, if every lap logged it; or the throttle, if every lap is seen to lift it."""
    if all("brake" in entry.run.channels for entry in story.entries):
        return ["brake"]
    corners = [chapter.corner for chapter in story.chapters if chapter.corner]
    lifts = (any(driven.throttle_point for driven in entry.cornering(corners)) for entry in story.entries)
    return ["throttle"] if all(lifts) else []


@dataclass(frozen=True, eq=False)
class _Edit:
    """A story on its stage, which is the scene of its laps with no shots yet."""

    story: Story
    stage: Scene
    plots: tuple[str, ...]
    aspect: float

    @property
    def followed(self) -> Replay:
        return self.stage.replays[self.story.entries.index(self.story.lap)]

    @property
    def follow(self) -> int:
        return self.stage.subjects.index(self.followed)

    def shots(self) -> Iterator[ShotSpec]:
        assert self.stage.duration
        timing = story_timing(self.story.chapters, self.followed, self.stage.duration)
        yield from self._opening(timing.opening)
        pane_aspect = self.aspect / plots_top(len(self.plots), self.aspect)
        used_rigs: set[str] = set()
        for chapter, cuts in zip(self.story.chapters, timing.chapters):
            for cut in cuts:
                shot = framed(self.stage, self._chapter(chapter, cut, cuts[0].at), pane_aspect, used_rigs)
                used_rigs.add(shot.rig)
                yield shot
        yield self._ending(timing.ending)

    def _opening(self, cut: Cut) -> list[ShotSpec]:
        """It ends where the first chapter begins. If that is so soon that it would look still, the camera moves."""
        corners = (chapter.corner for chapter in self.story.chapters if chapter.corner)
        marks = (MarkSpec(at=self._rounded(corner.apex), text=f"Turn {corner.number}") for corner in corners)
        shot = replace(
            self._shot(cut),
            rig=OVERVIEW,
            zoom=OPENING_ZOOM,
            overlay=False,
            lap_times=True,
            marks=tuple(marks),
            plots=(GAP if self.story.index else SPEED,),
        )
        travelled = np.ptp(self.followed.best.trace.distance_at([cut.at, cut.until]))
        if travelled >= MIN_OPENING_LAPS * self.story.comparison.length:
            return [shot]
        far = replace(shot, until=TICK_S, zoom=FAR_ZOOM)
        return [far, replace(shot, at=TICK_S, glide=round(cut.until - TICK_S, TICK_DECIMALS))]

    def _chapter(self, chapter: Chapter, cut: Cut, begin: float) -> ShotSpec:
        """One of its shots, with no camera yet. The chapter begins at the scene's time `begin`."""
        story = self.story
        first, last = self.followed.best.trace.distance_at([begin, cut.until]).tolist()
        passings = [replay.best.trace.log_time_at(first) for replay in self.stage.replays]
        marks = (
            MarkSpec(at=self._rounded(place), text="brakes", run=self._subject(story.entries.index(entry)))
            for entry, place in chapter.braking_points
        )
        notes = [story.heading, f"Speed ×{cut.speed:.2g}"]
        if any("brake" not in entry.run.channels for entry, _ in chapter.braking_points):
            notes.append("Braking is judged from the speed")
        return replace(
            self._shot(cut),
            caption=chapter.caption,
            note=" · ".join(notes),
            plots=self.plots,
            stretch=self._stretch(min(first, chapter.section[0]), max(last, chapter.section[1])),
            level_at=self._rounded(first) if np.ptp(passings) > MIN_SHIFT_S else None,
            marks=tuple(marks),
        )

    def _ending(self, cut: Cut) -> ShotSpec:
        return with_outcome(replace(self._shot(cut), rig=OVERVIEW, overlay=False, plots=()), self.story)

    def _shot(self, cut: Cut) -> ShotSpec:
        return ShotSpec(at=cut.at, until=cut.until, speed=cut.speed, follow=self.follow)

    def _subject(self, replay_index: int) -> int:
        return self.stage.subjects.index(self.stage.replays[replay_index])

    def _stretch(self, start: float, stop: float) -> tuple[float, float]:
        """Inside the lap, and long enough to plot."""
        length = self.story.comparison.length
        shortest = MIN_STRETCH_LAPS * length
        start = min(start, length - shortest)
        return self._rounded(start), self._rounded(max(stop, start + shortest))

    def _rounded(self, distance: float) -> float:
        """On the lap, and with one decimal more than `compare` prints."""
        length = self.story.comparison.length
        return round(min(max(distance, 0.0), length), distance_decimals(length) + 1)
