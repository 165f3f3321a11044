"""The window's loop: take events, advance the clock, and draw if anything has changed."""

import gc
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from trainview.errors import InputError
from trainview.exporting.stills import write_png
from trainview.hud.context import HudContext
from trainview.hud.messages import Messages
from trainview.outputs import atomic_write, unused_path
from trainview.scene.looks import LOOKS
from trainview.scene.view_state import ViewState
from trainview.window.events import Event, EventQueue
from trainview.window.games import Game
from trainview.window.keeping import Keeper
from trainview.window.keys import Keymap
from trainview.window.pointer import Pointer
from trainview.window.stages import Stages
from trainview.window.state import MAX_STEP_S, State
from trainview.window.transport import played

if TYPE_CHECKING:
    from trainview.drawing.renderer import Renderer

MIN_FRAME_S = 1 / 60  # limits the frame rate where the driver does not wait for the display
WATCH_INTERVAL_S = 0.25  # a saved file shows within two of these
GAME_NOTICE_S = 4  # a player is busy, and needs longer
ERROR_NOTICE_S = 8  # an error is a few sentences
HINT = "h for help"
LOADING = "Loading…"


class Viewer:
    """Runs a renderer's window until the user closes it.

    With `watch`, a stage is loaded again when its files change. `say` writes a line to the terminal.
    """

    def __init__(
        self,
        renderer: "Renderer",
        stages: Stages,
        watch: bool,
        say: Callable[[str], object],
        game: Game | None = None,
        keymap: Keymap | None = None,
    ) -> None:
        self._renderer = renderer
        self._stages = stages
        self._watch = watch
        self._say = say
        self._game = game
        self._keymap = keymap or Keymap()
        self._pointer = Pointer(mouse_look=game is not None and game.has_mouse_look)
        self._keeper = Keeper(renderer, say)
        assert renderer.canvas.desktop is not None
        self._window = renderer.canvas.desktop
        self._shown_stage = 0
        self._next_watch = 0.0
        self._drawn: object = None  # all that the picture on screen depends on

    def run(self) -> None:
        welcome = f"{self._renderer.scene.title}  ·  {HINT}"
        state = State(view_state=self._renderer.view_state).with_notice(welcome)
        self._draw(state)
        events = EventQueue(self._renderer.canvas)
        try:
            previous = time.perf_counter()
            while True:
                now = time.perf_counter()
                state = played(state, self._renderer.scene, min(now - previous, MAX_STEP_S))
                previous = now
                for event in events.poll():
                    state = self._handle(state, event).with_glide_from(state, self._renderer.scene)
                    state = self._attempt(self._change_stage, self._serve(state))
                if not state.running:
                    return
                state = self._frame(state, events.held, now)
                time.sleep(max(now + MIN_FRAME_S - time.perf_counter(), 0))
        finally:
            events.close()
            self._keeper.close()

    def _frame(self, state: State, held_keys: Collection[str], now: float) -> State:
        """All that is done once in a frame, after its events."""
        if self._game:
            self._game.advance(state.t, self._keymap.controls(held_keys), self._bearing(state))
            while self._game.messages:
                state = state.with_notice(self._game.messages.pop(0), GAME_NOTICE_S)
        if self._watch and now > self._next_watch:
            state = self._attempt(self._reload, state)
            self._next_watch = now + WATCH_INTERVAL_S
        self._draw(state)
        if not self._watch:  # or a stage could be saved again between its loading and its showing
            self._stages.prefetch(self._shown_stage + 1)
        state = self._attempt(lambda state: self._keeper.after_frame(state, now), state)
        if state.wants_screenshot:
            state = self._attempt(self._save_screenshot, replace(state, wants_screenshot=False))
        return state

    def _bearing(self, state: State) -> float:
        """The way that is ahead for the first pane's camera, which is what a walker steers by."""
        width, height = self._renderer.canvas.size
        return state.view_state.camera(self._renderer.scene, 0, state.t, width / height).bearing

    def _handle(self, state: State, event: Event) -> State:
        match event.kind:
            case "key down" if event.key == "Escape" and self._window.is_full_screen:
                return replace(state, request="full screen")
            case "key down" | "key repeat":
                return self._keymap.respond(state, self._renderer.scene, event)
            case "key up":
                return state
            case "drop":
                return self._attempt(partial(self._open, event.paths), state)
            case "close":
                return replace(state, running=False)
            case "expose":
                self._drawn = None
                return state
        return self._handle_pointer(state, event)

    def _handle_pointer(self, state: State, event: Event) -> State:
        renderer = self._renderer
        # An earlier event of this frame may have changed the panes, and so may a shot.
        renderer.view_state = state.view_state.at(renderer.scene, state.t)
        context = HudContext.from_layout(
            renderer.scene,
            state.t,
            renderer.view_state,
            self._messages(state),
            renderer.canvas.size,
            renderer.layout(),
        )
        return self._pointer.respond(state, event, context)

    def _serve(self, state: State) -> State:
        """Do what a key has asked of the window itself."""
        match state.request:
            case "full screen":
                self._window.toggle_full_screen()
                return replace(state, request="")
            case "next look":
                return self._attempt(self._next_look, replace(state, request=""))
        return state

    def _attempt(self, action: Callable[[State], State], state: State) -> State:
        """If the action refuses its input, the error is shown and the window keeps what it had."""
        try:
            return action(state)
        except InputError as error:
            self._say(str(error))
            return replace(state, stage=self._shown_stage).with_notice(str(error), ERROR_NOTICE_S)

    def _change_stage(self, state: State) -> State:
        """Show the stage that the state asks for, from its start, unless it is already shown."""
        state = replace(state, stage=state.stage % len(self._stages))
        if state.stage == self._shown_stage:
            return state
        scene = self._stages[state.stage]
        self._shown_stage = state.stage
        return self._show_stage(state.on_new_stage().with_view(subject=scene.follow))

    def _open(self, paths: Sequence[Path], state: State) -> State:
        """Add a stage for these files, and show it as if they had been given on the command line."""
        if not paths:
            raise InputError(
                "the name of what was dropped cannot be read. Give the file on the command line."
            )
        self._draw(state.with_notice(LOADING))
        index = self._stages.add(paths)
        view_state = ViewState(view=self._stages[index].view, overlay=state.view_state.overlay)
        return self._change_stage(replace(state, stage=index, view_state=view_state, paused=False))

    def _next_look(self, state: State) -> State:
        index = list(LOOKS.values()).index(self._renderer.scene.look) + 1
        name = list(LOOKS)[index % len(LOOKS)]
        self._draw(state.with_notice(LOADING))
        self._stages.change_look(self._shown_stage, name)
        return self._show_stage(state).with_notice(name.capitalize())

    def _reload(self, state: State) -> State:
        return self._show_stage(state) if self._stages.reload(self._shown_stage) else state

    def _show_stage(self, state: State) -> State:
        """Give the renderer the stage's scene. The user's choices are kept where that scene has them."""
        scene = self._stages[self._shown_stage]
        self._renderer.show(scene)
        # A scene's caches form reference cycles. Python counts objects, not bytes, so it would keep them for long.
        gc.collect()
        self._drawn = None
        chosen = state.view_state
        view = chosen.view if chosen.view in scene.cameras.views else "all"
        main = chosen.main if chosen.main in scene.cameras.views else "drone"
        subject = min(chosen.subject, len(scene.subjects) - 1)
        return state.with_view(view=view, main=main, subject=subject, leaving=None).with_notice(scene.title)

    def _messages(self, state: State) -> Messages:
        headline = self._game.headline if self._game else ""
        scene = self._renderer.scene
        help = self._keymap.help_for(scene, len(self._stages)) if state.shows_help else ()
        return state.messages(scene, headline, help, is_game=self._game is not None)

    def _draw(self, state: State) -> None:
        """Draw the state, unless the window already shows it."""
        renderer = self._renderer
        renderer.view_state = state.view_state
        renderer.messages = self._messages(state)
        wanted = (state.t, state.view_state, renderer.messages, renderer.canvas.size)
        if wanted == self._drawn or self._window.is_minimised:
            return
        renderer.draw(state.t)
        self._drawn = wanted
        self._window.set_title(f"{renderer.scene.title} - {state.view_state.view} - trainview")

    def _save_screenshot(self, state: State) -> State:
        self._draw(state.for_screenshot())
        path = unused_path("trainview.png")
        with atomic_write(path) as file:
            write_png(file, self._renderer.canvas.read())
        self._say(f"Saved {path}")
        return state.with_notice(f"Saved {path}")
