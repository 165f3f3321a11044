"""Everything that the user can change, as one value that keys replace."""

from dataclasses import dataclass, replace
from typing import Any

from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState

GLIDE = 1.2  # seconds


@dataclass(frozen=True, kw_only=True)
class State:
    view_state: ViewState
    t: float = 0
    rate: float = 1
    paused: bool = False
    stage: int = 0
    gliding: bool = False
    """Whether a change of rig or train glides instead of cutting."""
    help: bool = False
    notice: str = ""
    notice_left: float = 0
    """Seconds until the notice has faded."""
    screenshot: bool = False
    running: bool = True

    def choosing(self, **changes: Any) -> "State":
        return replace(self, view_state=replace(self.view_state, **changes))

    def telling(self, notice: str, seconds: float = 2.5) -> "State":
        return replace(self, notice=notice, notice_left=seconds)

    def after(self, seconds: float) -> "State":
        t = self.t if self.paused else self.t + self.rate * seconds
        state = replace(self, t=t, notice_left=max(self.notice_left - seconds, 0))
        if self.view_state.leaving:
            glide = self.view_state.glide + seconds / GLIDE
            return state.choosing(glide=glide) if glide < 1 else state.choosing(leaving=None, glide=0)
        return state

    def moved_from(self, before: "State", scene: Scene) -> "State":
        """Start a glide, if one is wanted and the same panes now look from elsewhere."""
        old, new = before.view_state, self.view_state
        if (old.view, old.main, old.subject) == (new.view, new.main, new.subject):
            return self
        alike = len(scene.cameras.panes(old.view, old.main, 1)) == len(
            scene.cameras.panes(new.view, new.main, 1)
        )
        if old.leaving and old.leaving.leaving:  # keep the chain of interrupted glides short
            old = replace(old, leaving=replace(old.leaving, leaving=None))
        return self.choosing(leaving=old if self.gliding and alike else None, glide=0)

    @property
    def status(self) -> str:
        return "paused" if self.paused else f"×{self.rate:g}" if self.rate != 1 else ""
