"""The window's loop: take events, advance the clock, and draw if anything has changed."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from trainview.errors import InputError
from trainview.exporting.stills import write_png
from trainview.hud.messages import Messages
from trainview.outputs import atomic_write, unused_path
from trainview.window.events import Event, Events
from trainview.window.games import Game
from trainview.window.keys import Keymap
from trainview.window.pointer import Pointer
from trainview.window.stages import Stages
from trainview.window.state import State

if TYPE_CHECKING:
    from trainview.drawing.renderer import Renderer

FRAME_TIME = 1 / 60  # where the driver does not wait for the display, this keeps the rate to the usual one
LONGEST_STEP = 0.25  # seconds: after a stall, such as a reload, the scene resumes instead of leaping
WATCH_INTERVAL = 0.25  # seconds
ENCORE = 1.5  # seconds from the end of the runs until they start again
FADE = 0.8  # seconds


class Viewer:
    def __init__(
        self,
        renderer: "Renderer",
        stages: Stages,
        watch: bool,
        say: Callable[[str], object],
        game: Game | None = None,
        keymap: Keymap | None = None,
    ) -> None:
        self._game, self._keymap = game, keymap or Keymap()
        self._renderer, self._stages, self._watch, self._say = renderer, stages, watch, say
        self._pointer, self._stage, self._next_watch = Pointer(bool(game and game.mouse_looks)), 0, 0.0
        self._drawn: object = None

    def run(self) -> None:
        state = State(view_state=self._renderer.view_state).telling(
            self._renderer.scene.title + ("  ·  h for the keys" if self._game else "")
        )
        self._draw(state)
        events = Events(self._renderer.canvas.plotter.iren.interactor)
        try:
            last = time.perf_counter()
            while True:
                began = time.perf_counter()
                state, last = state.after(min(began - last, LONGEST_STEP)), began
                if (end := self._renderer.scene.duration) and state.t > end + ENCORE and not state.paused:
                    state = replace(state, t=0)
                for event in events.take():
                    state = self._attempt(
                        self._restage, self._handle(state, event).moved_from(state, self._renderer.scene)
                    )
                if not state.running:
                    return
                if self._game:
                    self._game.advance(state.t, self._keymap.controls(events.held), self._bearing(state))
                    while self._game.news:
                        state = state.telling(self._game.news.pop(0), 4)
                if self._watch and began > self._next_watch:
                    state, self._next_watch = self._attempt(self._reload, state), began + WATCH_INTERVAL
                self._draw(state)
                if not self._watch:  # or a stage could be saved again between its loading and its showing
                    self._stages.expect(self._stage + 1)
                if state.screenshot:
                    state = self._attempt(self._save, replace(state, screenshot=False))
                time.sleep(max(began + FRAME_TIME - time.perf_counter(), 0))
        finally:
            events.close()

    def _bearing(self, state: State) -> float:
        """The way that is ahead for the first pane's camera, which is what a walker steers by."""
        width, height = self._renderer.canvas.size
        return state.view_state.camera(self._renderer.scene, 0, state.t, width / height).bearing

    def _handle(self, state: State, event: Event) -> State:
        match event.kind:
            case "key":
                return self._keymap.press(state, self._renderer.scene, event.key)
            case "close":
                return replace(state, running=False)
            case "damage":
                self._drawn = None
                return state
        return self._pointer.handle(state, event, self._renderer.layout())

    def _attempt(self, action: Callable[[State], State], state: State) -> State:
        """A refusal is shown, and the window carries on with what it had."""
        try:
            return action(state)
        except InputError as refusal:
            self._say(str(refusal))
            return replace(state, stage=self._stage).telling(str(refusal), 8)

    def _restage(self, state: State) -> State:
        state = replace(state, stage=state.stage % len(self._stages))
        if state.stage == self._stage:
            return state
        scene = self._stages[state.stage]
        self._stage = state.stage
        return self._enter(replace(state, t=0).choosing(subject=scene.follow))

    def _reload(self, state: State) -> State:
        return self._enter(state) if self._stages.reload(self._stage) else state

    def _enter(self, state: State) -> State:
        scene, view_state = self._stages[self._stage], state.view_state
        self._renderer.show(scene)
        self._drawn = None
        view = view_state.view if view_state.view in scene.cameras.views else "all"
        main = view_state.main if view_state.main in scene.cameras.views else "drone"
        return state.choosing(
            view=view, main=main, leaving=None, subject=min(view_state.subject, len(scene.subjects) - 1)
        ).telling(scene.title)

    def _draw(self, state: State) -> None:
        renderer = self._renderer
        renderer.view_state = view_state = state.view_state
        renderer.messages = Messages(
            status=state.status,
            headline=self._game.headline if self._game else "",
            notice=state.notice,
            notice_opacity=min(state.notice_left / FADE, 1),
            help=self._keymap.help if state.help else (),
        )
        if self._drawn != (picture := (state.t, view_state, renderer.messages, renderer.canvas.size)):
            renderer.draw(state.t)
            self._drawn = picture
            title = f"{renderer.scene.title} - {view_state.view} - trainview"
            if title != renderer.canvas.window.GetWindowName():
                renderer.canvas.window.SetWindowName(title)

    def _save(self, state: State) -> State:
        self._draw(replace(state, notice_left=0))
        path = unused_path("trainview.png")
        with atomic_write(path) as draft:
            write_png(draft, self._renderer.canvas.read())
        self._say(f"Saved {path}")
        return state.telling(f"Saved {path}")
