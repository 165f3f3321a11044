"""Everything that the user can change, as one immutable value that keys and the pointer replace."""

from dataclasses import dataclass, replace
from math import inf
from typing import Any

from trainview.cameras.layouts import LAYOUTS
from trainview.cameras.rigs import DIRECTOR
from trainview.hud.messages import Loop, Messages, Transport
from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState

MAX_STEP_S = 0.25  # after a stall, such as a reload, the scene resumes instead of jumping
GLIDE_S = 1.2
NOTICE_S = 2.5  # long enough to read a title
NOTICE_FADE_S = 0.8  # the last part of a notice's time
MIN_RATE, MAX_RATE = 1 / 16, 16  # four presses each way
SKIM_REST_S = 0.2  # once a drag has rested this long, the cameras are worked out in full
TIMELINE_REST_S = 2  # with only trains, the timeline stays this long after the pointer's last move
TIMELINE_FADE_S = 0.3
RIG_KEYS = tuple((rig, str(number)) for number, rig in enumerate([*LAYOUTS["all"].rigs, DIRECTOR], 1))


@dataclass(frozen=True, kw_only=True)
class State:
    """The view state, and what only a window has: a clock, stages, notices and help."""

    view_state: ViewState
    t: float = 0
    rate: float = 1
    """The scene's seconds to one real second."""
    paused: bool = False
    scrubbing: bool = False
    """Whether the pointer holds the clock, which then stands still."""
    stage: int = 0
    gliding: bool = False
    """Whether a change of rig or train glides instead of cutting."""
    shows_help: bool = False
    notice: str = ""
    notice_left_s: float = 0
    wants_screenshot: bool = False
    request: str = ""
    """What a key has asked the window to do once, such as "record". Whoever does it clears it."""
    loop: Loop = (None, None)
    idle_s: float = 0
    """Real time since the pointer moved or the clock was set."""
    hover: tuple[int, int] | None = None
    """The pointer's pixel, while it is on the timeline."""
    shows_timeline: bool = True
    activity: str = ""
    """What goes on in the background, such as a recording or an export."""
    running: bool = True

    def with_view(self, **changes: Any) -> "State":
        """With these fields of the view state replaced."""
        return replace(self, view_state=replace(self.view_state, **changes))

    def with_notice(self, notice: str, seconds: float = NOTICE_S) -> "State":
        return replace(self, notice=notice, notice_left_s=seconds)

    def at(self, t: float, scene: Scene) -> "State":
        """With the clock set to `t`, or to the nearest time that the scene has."""
        return replace(self, t=min(max(t, 0), scene.duration or inf), idle_s=0)

    def with_rate(self, rate: float) -> "State":
        return replace(self, rate=min(max(rate, MIN_RATE), MAX_RATE), idle_s=0)

    def on_new_stage(self) -> "State":
        """At the start, and without the times and places that were chosen on the last one."""
        adjustments = {rig: replace(old, free=None) for rig, old in self.view_state.adjustments.items()}
        return replace(self, t=0, loop=(None, None)).with_view(adjustments=adjustments)

    def for_screenshot(self) -> "State":
        return replace(self, notice_left_s=0, shows_timeline=False)

    def advanced(self, seconds: float) -> "State":
        """After this much real time. Notices and glides go on while the scene is paused."""
        t = self.t if self.paused or self.scrubbing else self.t + self.rate * seconds
        notice_left_s = max(self.notice_left_s - seconds, 0)
        state = replace(self, t=t, notice_left_s=notice_left_s, idle_s=self.idle_s + seconds)
        if self.view_state.skimming and self.idle_s > SKIM_REST_S:
            state = state.with_view(skimming=False)
        if not self.view_state.leaving:
            return state
        glide = self.view_state.glide + seconds / GLIDE_S
        return state.with_view(glide=glide) if glide < 1 else state.with_view(leaving=None, glide=0)

    def with_glide_from(self, before: "State", scene: Scene) -> "State":
        """Start a glide, if one is wanted and the same number of panes now look from elsewhere."""
        old = before.view_state
        new = self.view_state
        if (old.view, old.main, old.subject) == (new.view, new.main, new.subject):
            return self
        if not self.gliding or _count_panes(old, scene) != _count_panes(new, scene):
            return self.with_view(leaving=None, glide=0)
        if old.leaving and old.leaving.leaving:  # keep the chain of interrupted glides short
            old = replace(old, leaving=replace(old.leaving, leaving=None))
        return self.with_view(leaving=old, glide=0)

    def messages(
        self, scene: Scene, headline: str, help: tuple[tuple[str, str], ...], is_game: bool
    ) -> Messages:
        """What the window tells its widgets."""
        transport = None if is_game else self._transport(scene)
        return Messages(
            status="  ·  ".join(filter(None, ["" if transport else self.status, self.activity])),
            headline=headline,
            notice=self.notice,
            notice_opacity=self.notice_opacity,
            help=help if self.shows_help else (),
            rig_keys=RIG_KEYS,
            transport=transport,
            is_game=is_game,
        )

    def _transport(self, scene: Scene) -> Transport | None:
        """With only trains, the timeline fades while they run and nobody uses it."""
        stays = scene.duration or self.paused or self.scrubbing or self.hover
        opacity = 1 if stays else min(1 - (self.idle_s - TIMELINE_REST_S) / TIMELINE_FADE_S, 1)
        if opacity <= 0 or not self.shows_timeline:
            return None
        return Transport(
            paused=self.paused, rate=self.rate, loop=self.loop, hover=self.hover, opacity=opacity
        )

    @property
    def notice_opacity(self) -> float:
        return min(self.notice_left_s / NOTICE_FADE_S, 1)

    @property
    def status(self) -> str:
        """What is unusual about the clock, if anything."""
        if self.paused:
            return "paused"
        return "" if self.rate == 1 else f"×{self.rate:g}"


def _count_panes(view_state: ViewState, scene: Scene) -> int:
    return len(scene.cameras.panes(view_state.view, view_state.main, 1))
