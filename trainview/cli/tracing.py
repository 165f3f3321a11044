"""What the `trace` command does."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from trainview.bundled import locate
from trainview.cli.console import say
from trainview.errors import InputError
from trainview.formats.overlays import write_overlay, write_refusal
from trainview.formats.points import write_points
from trainview.formats.scenes import read_track
from trainview.outputs import protect, unused
from trainview.scene.draft import metres
from trainview.tracing.trace import Untraceable
from trainview.track.corners import tightest_radius
from trainview.track.crossings import find_crossings


@contextmanager
def showing_refusals() -> Iterator[None]:
    """Where a refusal points into a picture, save a copy with the places marked, and name it in the message."""
    try:
        yield
    except Untraceable as refusal:
        if len(refusal.spots):
            with suppress(InputError):  # in a folder that cannot be written to, the message still stands
                write_refusal(refusal, path := unused(f"{refusal.path.stem}-refused.png"))
                refusal.args = (f"{refusal} The place is marked in {path}.",)
        raise


@showing_refusals()
def report(source: Path, output: Path | None, overlay: Path | None, options: dict[str, Any]) -> None:
    source = locate(source)
    for path, suffix in ((output, ".csv"), (overlay, ".png")):
        if path:
            protect([source], path)
            if path.suffix.lower() != suffix:
                raise InputError(f"{path}: this output is a {suffix} file. End its name with {suffix}.")
    draft, track = read_track(source, **options)
    radius = tightest_radius(draft.track)
    print(f"{source.name}: {draft.note}")
    level, sloped = metres(track.plan_length), metres(track.length)
    print(f"length           {level}" + ("" if level == sloped else f" from above, {sloped} with its slopes"))
    print(f"closed           {'yes' if track.closed else 'no'}")
    print(f"crossings        {len(find_crossings(track))}")
    print(f"tightest radius  {metres(radius) if radius < 1e3 * track.length else 'none: it is straight'}")
    if output:
        write_points(track, output)
        say(f"Wrote {output}")
    if overlay:
        write_overlay(draft, source, options.get("page", 1), overlay)
        say(f"Wrote {overlay}")
