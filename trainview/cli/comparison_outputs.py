"""The files that `compare` writes, by their suffix. Each kind imports its work only when it is written."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

from trainview.cli.console import progress_bar
from trainview.errors import InputError
from trainview.exporting.encoders import VIDEO_FORMATS
from trainview.loading.comparing import LoadedComparison
from trainview.options.scenes import LookOptions
from trainview.options.validation import checked
from trainview.options.views import VideoOptions


@dataclass(frozen=True)
class OutputOptions:
    """The options that only some kinds of file take."""

    video: VideoOptions
    look: LookOptions
    no_video: bool

    def given(self) -> list[str]:
        """The names of those that differ from their defaults."""
        groups = checked(self.video), checked(self.look)
        names = [
            field.name
            for group in groups
            for field in fields(group)
            if getattr(group, field.name) != field.default
        ]
        return [*names, "no_video"] if self.no_video else names


Writer = Callable[[LoadedComparison, Path, OutputOptions], None]


class Kind(NamedTuple):
    """A kind of file: how it is written, and the names of the options that it takes."""

    write: Writer
    takes: tuple[str, ...] = ()


def _chart(loaded: LoadedComparison, path: Path, options: OutputOptions) -> None:
    from trainview.exporting.chart import write_chart

    write_chart(loaded.comparison, path, loaded.speed_unit, loaded.shown_channels)


def _traces(loaded: LoadedComparison, path: Path, options: OutputOptions) -> None:
    from trainview.exporting.trace_table import write_traces

    write_traces(loaded.comparison, path, loaded.speed_unit, loaded.channels)


def _report(loaded: LoadedComparison, path: Path, options: OutputOptions) -> None:
    from trainview.exporting.report.page import write_report

    with progress_bar() as progress:
        write_report(loaded, path, with_video=not options.no_video, progress=progress)


def _story_video(loaded: LoadedComparison, path: Path, options: OutputOptions) -> None:
    from trainview.exporting.story.files import write_story_video

    with progress_bar() as progress:
        write_story_video(loaded, path, options.look, options.video, progress)


def _story_scene(loaded: LoadedComparison, path: Path, options: OutputOptions) -> None:
    from trainview.exporting.story.files import write_story_scene

    write_story_scene(loaded, path, options.look, options.video.size)


KINDS = {
    **dict.fromkeys((".png", ".svg", ".pdf"), Kind(_chart)),
    ".csv": Kind(_traces),
    ".html": Kind(_report, ("no_video",)),
    **dict.fromkeys(VIDEO_FORMATS, Kind(_story_video, (*vars(VideoOptions()), *vars(LookOptions())))),
    ".toml": Kind(_story_scene, ("size", *vars(LookOptions()))),
}


def writer_for(path: Path, options: OutputOptions) -> Writer:
    """An unknown suffix is refused, and so is an option that would have no effect on the file."""
    kind = KINDS.get(path.suffix.lower())
    if kind is None:
        raise InputError(f"{path}: compare writes {' '.join(KINDS)}. End its name with one of them.")
    for name in options.given():
        if name not in kind.takes:
            suffixes = " ".join(suffix for suffix, other in KINDS.items() if name in other.takes)
            raise InputError(
                f"--{name.replace('_', '-')} does nothing for a {path.suffix} file. "
                f"Leave it out, or give -o a name that ends in one of: {suffixes}"
            )
    return kind.write
