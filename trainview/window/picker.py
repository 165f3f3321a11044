"""The window of `trace --pick`, where clicks add points and the route follows."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np

from trainview.arrays import norm
from trainview.errors import InputError
from trainview.hud.picking import Outcome, Picking, Point, draw_picking
from trainview.options.tracks import TraceOptions
from trainview.tracing.line import Refusal
from trainview.tracing.steering import follow_points
from trainview.tracing.trace import Subject, TraceError, trace_subject
from trainview.window.events import Event, EventQueue

SIZE = (1000, 700)
POLL_S = 1 / 60
ZOOM_STEP = 1.3
MIN_DRAG_PX = 5  # a hand moves less than this during a click
DONE_KEYS = ("Return", "KP_Enter", "Escape", "q")
UNDO_KEYS = ("BackSpace", "Delete")
WAITING = "Tracing…"


class Picker:
    """Turns events into points, and traces them on other threads: a quick draft, and then the full result."""

    def __init__(self, subject: Subject, hints: TraceOptions, size: tuple[int, int]) -> None:
        self.picking = Picking(subject.picture.box, size, hints.through or ())
        self.is_done = False
        self._subject = subject
        self._hints = hints
        self._grip: Point | None = None  # where the picture is held, while the button is down
        self._is_dragging = False
        self._drafter, self._tracer = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._jobs: list[Future[Outcome | None]] = []
        self._traced: tuple[Point, ...] | None = None
        self._outcome = Outcome(WAITING)

    def handle(self, event: Event) -> None:
        match event.kind:
            case "press" if event.button == "right":
                self.undo()
            case "press" if event.button == "left":
                self._grip, self._is_dragging = event.position, False
            case "move" if self._grip:
                shift = np.subtract(event.position, self._grip)
                if self._is_dragging or norm(shift) >= MIN_DRAG_PX:
                    self.picking = self.picking.dragged(shift)
                    self._grip, self._is_dragging = event.position, True
            case "release" if self._grip:
                if not self._is_dragging:
                    self.picking = self.picking.clicked(self._grip)
                self._grip = None
            case "wheel up" | "wheel down":
                factor = ZOOM_STEP if event.kind == "wheel up" else 1 / ZOOM_STEP
                self.picking = self.picking.zoomed(factor, event.position)
            case "key down" if event.key in UNDO_KEYS:
                self.undo()
        self.is_done |= event.kind == "close" or (event.kind == "key down" and event.key in DONE_KEYS)

    def undo(self) -> None:
        self.picking = self.picking.undone()

    def outcome(self) -> Outcome:
        """The best that is known of the present points. It does not wait."""
        if (points := self.picking.points) != self._traced:
            for job in self._jobs:
                job.cancel()
            self._jobs = [self._drafter.submit(self._draft, points), self._tracer.submit(self._trace, points)]
            self._traced = points
            self._outcome = Outcome(WAITING, self._outcome.route, self._outcome.closed)
        results = (job.result() for job in reversed(self._jobs) if job.done())
        self._outcome = next(filter(None, results), self._outcome)
        return self._outcome

    def close(self) -> None:
        for worker in (self._drafter, self._tracer):
            worker.shutdown(wait=False, cancel_futures=True)

    def _draft(self, points: tuple[Point, ...]) -> Outcome | None:
        if len(points) < 2:
            return None
        picture = self._subject.picture
        try:
            line = follow_points(picture.image, picture.to_source.inverse(np.array(points)))
        except Refusal:
            return None
        return Outcome(WAITING, picture.to_source(line.points), line.closed)

    def _trace(self, points: tuple[Point, ...]) -> Outcome:
        try:
            trace = trace_subject(self._subject, replace(self._hints, through=points))
        except TraceError as refusal:
            cause = str(refusal).partition(". ")[0]  # the remedy names options, and here a click does it
            message = f"{cause[0].upper()}{cause[1:]}. Click points along the line."
            return Outcome(message, is_final=True, troubles=refusal.places)
        shape = "A loop" if trace.closed else "An open line"
        message = f"{shape}. If it is right, press Enter. If not, click where it should go."
        return Outcome(message, trace.pixels, trace.closed, is_final=True)


def pick_points(subject: Subject, hints: TraceOptions) -> tuple[Point, ...]:
    """Show the picture until the user is done, and return the points, beginning with those of `hints`."""
    from trainview.drawing.image_window import ImageWindow

    with closing(ImageWindow(SIZE, f"{subject.path.name} - trainview")) as window:
        if not window.on_screen:
            raise InputError(
                "there is no display for a window to pick in. Give the points with --through X,Y."
            )
        with closing(EventQueue(window)) as queue, closing(Picker(subject, hints, SIZE)) as picker:
            shown = None
            while not picker.is_done:
                state = replace(picker.picking, size=window.size), picker.outcome()
                if state != shown:
                    picker.picking, outcome = shown = state
                    window.show(draw_picking(picker.picking, subject.picture, outcome))
                time.sleep(POLL_S)
                for event in queue.poll():
                    picker.handle(event)
                    shown = None if event.kind == "expose" else shown
            return picker.picking.points
