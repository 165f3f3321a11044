"""Turning what a window shows, at its own uneven rate, into the evenly spaced frames of a clip."""

from dataclasses import replace
from math import ceil

from trainview.errors import InputError
from trainview.exporting.frames import Frame
from trainview.options.views import ExportOptions
from trainview.play.live import take_snapshot
from trainview.scene.scene import Scene
from trainview.window.state import MAX_STEP_S, State
from trainview.window.transport import played

FPS = ExportOptions.fps
MAX_CLIP_MINUTES = 10  # a game's recording holds its whole history in memory
MAX_FRAMES = round(MAX_CLIP_MINUTES * 60 * FPS)
TIME_TOLERANCE_S = 1e-6  # so that rounding never moves a frame


class Recording:
    """The frames so far. `size` is the window's when the recording began."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self.frames: list[Frame] = []
        self._elapsed = 0.0  # the clip's time at the window's last frame
        self._last: tuple[State, Scene, float] | None = None

    @property
    def is_full(self) -> bool:
        return len(self.frames) >= MAX_FRAMES

    def add(self, state: State, scene: Scene, headline: str, now: float) -> None:
        """Take in a frame that the window drew at the wall clock's time `now`.

        A clip's frame that falls before it plays on from the window's last frame, as a faster window would have.
        It takes the game's present state, which knows the past.
        """
        last_state, last_scene, last_now = self._last or (state, scene, now)
        last_elapsed = self._elapsed
        self._elapsed += min(now - last_now, MAX_STEP_S)  # the scene's clock leaves out a stall too
        self._last = (state, scene, now)
        shown = Frame(scene, state.t, state.view_state, headline, take_snapshot(scene))
        while not self.is_full and (due := len(self.frames) / FPS) < self._elapsed + TIME_TOLERANCE_S:
            if due > self._elapsed - TIME_TOLERANCE_S:
                self.frames.append(shown)
            else:
                between = played(last_state, last_scene, due - last_elapsed)
                self.frames.append(
                    replace(shown, scene=last_scene, t=between.t, view_state=between.view_state)
                )


def stretch_frames(state: State, scene: Scene, start: float, end: float) -> list[Frame]:
    """The frames between two of the scene's times, with the state's choices and at its speed."""
    step = state.rate / FPS
    pacing = state.view_state.pacing(scene, start)
    count = max(ceil((pacing.elapsed(end) - TIME_TOLERANCE_S) / step), 1)
    if count > MAX_FRAMES:
        raise InputError(
            f"The clip would be longer than {MAX_CLIP_MINUTES} minutes. "
            "Choose a shorter stretch, or use `trainview render`."
        )
    view_state = replace(state.view_state, leaving=None, glide=0, skimming=False)
    return [Frame(scene, pacing.scene_time(index * step), view_state) for index in range(count)]
