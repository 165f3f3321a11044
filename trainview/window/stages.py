"""The scenes that a window can show, loaded when first wanted and again when their files change."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from trainview.errors import InputError
from trainview.scene.scene import Scene

Loader = Callable[..., Scene]
"""Loads one stage. Outside games, it takes the keyword `look`."""
Stamp = tuple[int, int] | None
"""A file's time of change and its size; None while it is missing."""


class Stages:
    """A sequence of scenes, with lazy loading. `loaders_for` gives the stages that some more files make."""

    def __init__(
        self, loaders: Sequence[Loader], loaders_for: Callable[[Sequence[Path]], list[Loader]] | None = None
    ) -> None:
        self._loaders = list(loaders)
        self._loaders_for = loaders_for
        self._scenes: dict[int, Scene] = {}
        self._loaded_stamps: dict[int, list[Stamp]] = {}
        self._polled_stamps: list[Stamp] = []
        self._pool = ThreadPoolExecutor(1)
        self._prefetched: dict[int, Future[Scene]] = {}

    def __len__(self) -> int:
        return len(self._loaders)

    def __getitem__(self, index: int) -> Scene:
        if index not in self._scenes:
            future = self._prefetched.pop(index, None)
            self._keep(index, future.result() if future else self._loaders[index]())
        return self._scenes[index]

    def add(self, paths: Sequence[Path]) -> int:
        """Add the stages of these files, and return the first one's index. If it does not load, none is added."""
        if not self._loaders_for:
            raise InputError("a game has one stage. Quit it to open another file.")
        loaders = self._loaders_for(paths)
        index = len(self)
        self._keep(index, loaders[0]())
        self._loaders += loaders
        return index

    def change_look(self, index: int, look: str) -> None:
        """Load a stage again, as `--look` would. On an error the old one stays."""
        loader = partial(self._loaders[index], look=look)
        self._keep(index, loader())
        self._loaders[index] = loader

    def prefetch(self, index: int) -> None:
        """Start to load a stage while another is shown, since one with flocks takes seconds."""
        index %= len(self)
        if index not in self._scenes and index not in self._prefetched:
            self._prefetched[index] = self._pool.submit(self._loaders[index])

    def reload(self, index: int) -> bool:
        """Load a stage again if its files have changed, and say whether it did. On an error the old one stays.

        The files must be the same at two calls in a row, so that one that is being written is not read.
        """
        old = self[index]
        stamps = _stamps(old)
        has_settled = stamps == self._polled_stamps
        self._polled_stamps = stamps
        if not has_settled or stamps == self._loaded_stamps[index]:
            return False
        self._loaded_stamps[index] = stamps  # before loading, so that a faulty file is reported once
        new = self._loaders[index]()
        self._scenes[index] = new
        if new.sources != old.sources:
            self._loaded_stamps[index] = _stamps(new)
        return True

    def _keep(self, index: int, scene: Scene) -> None:
        self._scenes[index] = scene
        self._loaded_stamps[index] = _stamps(scene)


def _stamps(scene: Scene) -> list[Stamp]:
    return [_stamp(path) for path in scene.sources]


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:  # editors save by deleting and renaming
        return None
    return status.st_mtime_ns, status.st_size
