"""All that a widget may know about one frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from trainview.arrays import Array
from trainview.cameras.camera import Camera
from trainview.cameras.layouts import Area, Rectangle
from trainview.hud.messages import Messages
from trainview.motion.subjects import Subject
from trainview.options.cameras import Pane
from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState

GUTTER_PX = 1  # reference pixels taken from each side of a pane that has a neighbour
BORDER_TOLERANCE = 1e-6  # a pane's edge within this fraction of the picture's border has no neighbour
REFERENCE_SIDE_PX = 720  # widgets' sizes are given for a picture whose shorter side is this
TEXT_SIZE_PX = 13
INSET_PX = 7
MIN_TEXT_SIZE_PX = 10  # real pixels: smaller text cannot be read
TIMELINE_HEIGHT_EM = 3.8
MIN_TIMELINE_ROOM_EM = (26, 14)  # width and height: with less, its lanes are stubs or it hides the picture
MIN_MAIN_WIDTH = 0.6  # of the picture: over a half, so that no pane of a 2×2 grid is the main one


@dataclass(frozen=True, eq=False, kw_only=True)
class HudContext:
    """A scene at one time, and how it is shown. Pixels count from the picture's top left corner."""

    scene: Scene
    t: float
    view_state: ViewState
    messages: Messages
    size: tuple[int, int]
    panes: Sequence[Pane]
    rectangles: Sequence[Rectangle]
    cameras: Sequence[Camera]
    vehicle_positions: Array
    """(vehicles, 3) metres: the lead car of each of the fleet's vehicles."""

    @classmethod
    def from_layout(
        cls,
        scene: Scene,
        t: float,
        view_state: ViewState,
        messages: Messages,
        size: tuple[int, int],
        layout: Sequence[tuple[Pane, Rectangle]],
    ) -> Self:
        """For a caller that has not already worked out the cameras and the poses."""
        panes, rectangles = zip(*layout)
        aspects = [(right - left) / (bottom - top) for left, top, right, bottom in rectangles]
        return cls(
            scene=scene,
            t=t,
            view_state=view_state,
            messages=messages,
            size=size,
            panes=panes,
            rectangles=rectangles,
            cameras=[view_state.camera(scene, index, t, aspect) for index, aspect in enumerate(aspects)],
            vehicle_positions=view_state.poses(scene, t).positions[scene.fleet.lead_cars],
        )

    def shows(self, switch: str) -> bool:
        """Whether a part of the overlay is on: by the user's key, by its switch in the scene, and by the shot."""
        shot = self.view_state.shot
        is_hidden_by_shot = shot is not None and not shot.overlay
        return (
            self.view_state.overlay
            and getattr(self.scene.spec, switch) is not False
            and not is_hidden_by_shot
        )

    def scaled(self, reference_pixels: float) -> int:
        """A length in the reference picture, as pixels of this one."""
        return round(reference_pixels * (min(self.size) / REFERENCE_SIDE_PX))

    @cached_property
    def text_size(self) -> int:
        """Pixels to an em of ordinary text."""
        return max(self.scaled(TEXT_SIZE_PX), MIN_TEXT_SIZE_PX)

    @cached_property
    def inset(self) -> int:
        """Pixels between a card and the edge of its pane."""
        return self.scaled(INSET_PX)

    @cached_property
    def main_area(self) -> Rectangle:
        """The main pane; or all the cameras' panes, where no one pane is the main one."""
        wide = [area for area in self.rectangles if area[2] - area[0] > MIN_MAIN_WIDTH * self.size[0]]
        lefts, tops, rights, bottoms = zip(*self.rectangles)
        return wide[0] if len(wide) == 1 else (min(lefts), min(tops), max(rights), max(bottoms))

    @cached_property
    def timeline_area(self) -> Rectangle | None:
        """The strip along the bottom of the cameras' panes, while the timeline is shown.

        It lies over them, so that the window's panes are those of a video, and no plot is covered.
        """
        bottom = max(area[3] for area in self.rectangles)
        lowest = [area for area in self.rectangles if area[3] == bottom]
        if self.main_area in lowest:  # it is wide enough alone, and a small pane would be half hidden
            lowest = [self.main_area]
        left = min(area[0] for area in lowest)
        right = max(area[2] for area in lowest)
        min_width, min_height = (ems * self.text_size for ems in MIN_TIMELINE_ROOM_EM)
        if not self.messages.transport or right - left < min_width or bottom < min_height:
            return None
        return left, bottom - round(TIMELINE_HEIGHT_EM * self.text_size), right, bottom

    @property
    def main_bottom(self) -> int:
        """The row that cards at the bottom of the main area stand on. It sinks as the timeline fades."""
        bottom = self.main_area[3]
        if not self.messages.transport or not self.timeline_area:
            return bottom
        covered = max(bottom - self.timeline_area[1], 0)
        return bottom - round(covered * self.messages.transport.opacity)

    @property
    def main_width(self) -> int:
        return self.main_area[2] - self.main_area[0]

    @property
    def subject(self) -> Subject:
        return self.scene.subjects[self.view_state.subject]

    @cached_property
    def subject_readout(self) -> list[str]:
        return self.subject.readout(self.t, self.scene.speed_unit)


def pane_rectangle(area: Area, size: tuple[int, int]) -> Rectangle:
    """A pane's pixels, less a gutter on each side that has a neighbour. It is never empty."""
    gutter = max(round(GUTTER_PX * min(size) / REFERENCE_SIDE_PX), 1)
    inward_steps = (gutter, gutter, -gutter, -gutter)
    edges = [
        round(fraction * side) + (step if BORDER_TOLERANCE < fraction < 1 - BORDER_TOLERANCE else 0)
        for fraction, side, step in zip(area, size * 2, inward_steps)
    ]
    left, top, right, bottom = edges
    return left, top, max(right, left + 1), max(bottom, top + 1)
