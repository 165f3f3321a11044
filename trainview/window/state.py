"""Everything that the user can change, as one immutable value that keys and the pointer replace."""

from dataclasses import dataclass, replace
from typing import Any

from trainview.hud.messages import Messages
from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState

GLIDE_S = 1.2
NOTICE_S = 2.5  # long enough to read a title
NOTICE_FADE_S = 0.8  # the last part of a notice's time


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
    loop: tuple[float | None, float | None] = (None, None)
    """The in and out points, in the scene's seconds."""
    activity: str = ""
    """What goes on in the background, such as a recording or an export."""
    running: bool = True

    def with_view(self, **changes: Any) -> "State":
        """With these fields of the view state replaced."""
        return replace(self, view_state=replace(self.view_state, **changes))

    def with_notice(self, notice: str, seconds: float = NOTICE_S) -> "State":
        return replace(self, notice=notice, notice_left_s=seconds)

    def advanced(self, seconds: float) -> "State":
        """After this much real time. Notices and glides go on while the scene is paused."""
        t = self.t if self.paused or self.scrubbing else self.t + self.rate * seconds
        state = replace(self, t=t, notice_left_s=max(self.notice_left_s - seconds, 0))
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
        return Messages(
            status="  ·  ".join(filter(None, [self.status, self.activity])),
            headline=headline,
            notice=self.notice,
            notice_opacity=self.notice_opacity,
            help=help if self.shows_help else (),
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
