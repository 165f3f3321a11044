"""The scenes that a window can show, loaded when first wanted and again when their files change."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from trainview.scene.scene import Scene

Stamp = list[tuple[int, int] | None]


class Stages:
    def __init__(self, loaders: Sequence[Callable[[], Scene]]) -> None:
        self._loaders = loaders
        self._scenes: dict[int, Scene] = {}
        self._loaded: dict[int, Stamp] = {}
        self._seen: Stamp = []
        self._pool, self._coming = ThreadPoolExecutor(1), dict[int, Future[Scene]]()

    def __len__(self) -> int:
        return len(self._loaders)

    def __getitem__(self, index: int) -> Scene:
        if index not in self._scenes:
            coming = self._coming.pop(index, None)
            self._scenes[index] = coming.result() if coming else self._loaders[index]()
            self._loaded[index] = _stamp(self._scenes[index].sources)
        return self._scenes[index]

    def expect(self, index: int) -> None:
        """Start to load a stage while another is shown, since one with flocks takes seconds."""
        if (index := index % len(self)) not in self._scenes and index not in self._coming:
            self._coming[index] = self._pool.submit(self._loaders[index])

    def reload(self, index: int) -> bool:
        """Load a stage again if its files have changed and then settled. On a refusal the old one stays."""
        before, self._seen = self._seen, _stamp(self[index].sources)
        if self._seen != before or self._seen == self._loaded[index]:
            return False
        self._loaded[index] = self._seen
        old, self._scenes[index] = self._scenes[index], self._loaders[index]()
        if old.sources != self._scenes[index].sources:
            self._loaded[index] = _stamp(self._scenes[index].sources)
        return True


def _stamp(paths: Sequence[Path]) -> Stamp:
    stamps: Stamp = []
    for path in paths:
        try:
            stamps.append((path.stat().st_mtime_ns, path.stat().st_size))
        except OSError:  # editors save by deleting and renaming
            stamps.append(None)
    return stamps
