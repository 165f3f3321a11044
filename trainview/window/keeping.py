"""Keeping what was found in the window: a recording, a stretch or a shot."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from trainview.errors import InputError, printable
from trainview.exporting.frames import Frame, with_plotted_channels
from trainview.exporting.shots import ShotSaver, shot_from_view
from trainview.options.views import MIN_SIDE_PX, ExportOptions
from trainview.window.bindings import Action, Binding
from trainview.window.recording import FPS, MAX_CLIP_MINUTES, Recording, stretch_frames
from trainview.window.state import State

if TYPE_CHECKING:
    from trainview.drawing.renderer import Renderer
    from trainview.exporting.background import BackgroundExporter, Export

CLIP_NAME = "trainview.mp4"
MAX_EXPORTS = 3  # unfinished at once; each holds its frames in memory, and closing the window waits for all
RESULT_NOTICE_S = 6  # the user was not waiting for it, and it has a file's name to read
EXPORTING = "Exporting in the background"
NO_STRETCH = "First mark the stretch to export: F5 sets its in point, and F6 its out point."


def _request(name: str) -> Action:
    return lambda state, scene: replace(state, request=name)


KEEPING_BINDINGS = (
    Binding("F9 or r", "Record a video; again to save it", dict.fromkeys(["F9", "r"], _request("record"))),
    Binding(
        "F8 or e",
        "Export from the in point to the out point",
        dict.fromkeys(["F8", "e"], _request("export")),
        in_games=False,
    ),
    Binding(
        "F4 or s",
        "Save this camera and time as a shot",
        dict.fromkeys(["F4", "s"], _request("shot")),
        in_games=False,
    ),
)


class Keeper:
    """Does what `State.request` asks to have kept. `say` writes a line to the terminal."""

    def __init__(self, renderer: "Renderer", say: Callable[[str], object]) -> None:
        self._renderer = renderer
        self._say = say
        self._recording: Recording | None = None
        self._exporter: BackgroundExporter | None = None
        self._exports: list[Export] = []  # those whose end has not been reported, oldest first
        self._shots = ShotSaver()

    def after_frame(self, state: State, now: float) -> State:
        """Call this when a frame has been drawn, with the wall clock's time."""
        state = self._answer_request(state)
        if self._recording:
            self._recording.add(state, self._renderer.scene, self._renderer.messages.headline, now)
            if self._recording.is_full:
                self._end_recording()
                state = self._told(
                    state, f"The recording has ended at its limit of {MAX_CLIP_MINUTES} minutes"
                )
        if self._exports and self._exports[0].future.done():
            state = self._told(state, _outcome(self._exports.pop(0)))
        return replace(state, activity=self._activity())

    def close(self) -> None:
        """Call this when the user closes the window. It saves a recording, and waits for the exports."""
        self._end_recording()
        try:
            for export in self._exports:
                if not export.future.done():
                    self._renderer.close()  # or the window would hang on the screen meanwhile
                    self._say("Finishing a video. Ctrl-C cancels it.")
                self._say(_outcome(export))
        finally:
            if self._exporter:
                self._exporter.shut_down()

    def _answer_request(self, state: State) -> State:
        actions = {"record": self._toggle_recording, "export": self._export_stretch, "shot": self._save_shot}
        if state.request not in actions:
            return state
        action = actions[state.request]
        state = replace(state, request="")  # also if it is refused, or it would be tried again in each frame
        try:
            return action(state)
        except InputError as error:
            return self._told(state, str(error))

    def _toggle_recording(self, state: State) -> State:
        if self._recording:
            self._end_recording()
            return state.with_notice(EXPORTING)
        self._require_room()
        self._recording = Recording(self._renderer.canvas.size)
        return state.with_notice("Recording. Press the key again to save it.")

    def _end_recording(self) -> None:
        if self._recording:
            self._export(self._recording.frames, self._recording.size)
            self._recording = None

    def _export_stretch(self, state: State) -> State:
        scene = self._renderer.scene
        start, end = state.loop
        if end is None and start is not None:
            end = scene.duration
        start = start or 0
        if end is None or end <= start:
            return state.with_notice(NO_STRETCH, RESULT_NOTICE_S)
        self._require_room()
        self._export(stretch_frames(state, scene, start, end), self._renderer.canvas.size)
        return state.with_notice(EXPORTING)

    def _save_shot(self, state: State) -> State:
        scene = self._renderer.scene
        path = self._shots.save(scene, shot_from_view(scene, state.view_state, state.t))
        return self._told(state, printable(f"Saved a shot in {path}"))

    def _require_room(self) -> None:
        if len(self._exports) >= MAX_EXPORTS:
            raise InputError(f"{len(self._exports)} videos are being exported. Wait until one is saved.")

    def _export(self, frames: Sequence[Frame], size: tuple[int, int]) -> None:
        # Imported here, because the window seldom needs FFmpeg.
        from trainview.exporting.background import BackgroundExporter
        from trainview.exporting.segments import Clip

        width, height = (max(side + side % 2, MIN_SIDE_PX) for side in size)  # players need even sides
        frames = with_plotted_channels(frames)
        clip = Clip(
            frames[0].scene, ExportOptions(size=(width, height), fps=FPS), ".mp4", len(frames), frames
        )
        self._exporter = self._exporter or BackgroundExporter()
        self._exports.append(self._exporter.submit(clip, CLIP_NAME))

    def _activity(self) -> str:
        parts = []
        if self._recording:
            minutes, seconds = divmod(int(len(self._recording.frames) / FPS), 60)
            parts.append(f"recording {minutes}:{seconds:02}")
        if self._exports:
            parts.append(f"exporting {self._exports[0].progress:.0%}")
        if len(self._exports) > 1:
            parts.append(f"{len(self._exports) - 1} waiting")
        return "  ·  ".join(parts)

    def _told(self, state: State, message: str) -> State:
        self._say(message)
        return state.with_notice(message, RESULT_NOTICE_S)


def _outcome(export: "Export") -> str:
    """Wait for an export, and say how it ended. No failure of one may take the window down."""
    error = export.future.exception()
    return printable(f"The video is not saved. {error}") if error else f"Saved {export.future.result()}"
