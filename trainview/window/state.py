"""Everything that the user can change, as one value that keys replace."""

from dataclasses import dataclass, replace
from typing import Any

from trainview.scene.choices import Choices


@dataclass(frozen=True, kw_only=True)
class State:
    choices: Choices
    t: float = 0
    rate: float = 1
    paused: bool = False
    stage: int = 0
    help: bool = False
    notice: str = ""
    notice_left: float = 0
    """Seconds until the notice has faded."""
    screenshot: bool = False
    running: bool = True

    def choosing(self, **changes: Any) -> "State":
        return replace(self, choices=replace(self.choices, **changes))

    def telling(self, notice: str, seconds: float = 2.5) -> "State":
        return replace(self, notice=notice, notice_left=seconds)

    def after(self, seconds: float) -> "State":
        t = self.t if self.paused else self.t + self.rate * seconds
        return replace(self, t=t, notice_left=max(self.notice_left - seconds, 0))

    @property
    def status(self) -> str:
        return "paused" if self.paused else f"×{self.rate:g}" if self.rate != 1 else ""
