"""What the `trace` command does."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from trainview.bundled import locate
from trainview.cli.console import say
from trainview.errors import InputError
from trainview.exporting.overlays import write_overlay, write_refusal
from trainview.exporting.track_table import write_points
from trainview.formatting import metres
from trainview.loading.api import read_track
from trainview.outputs import require_not_input, unused_path
from trainview.tracing.trace import TraceError
from trainview.track.corners import tightest_radius
from trainview.track.crossings import find_crossings


@contextmanager
def showing_refusals() -> Iterator[None]:
    """Where a refusal points into a picture, save a copy with the places marked, and name it in the message."""
    try:
        yield
    except TraceError as refusal:
        if len(refusal.spots):
            with suppress(InputError):  # in a folder that cannot be written to, the message still stands
                write_refusal(refusal, path := unused_path(f"{refusal.path.stem}-refused.png"))
                refusal.args = (f"{refusal} The place is marked in {path}.",)
        raise


@showing_refusals()
def report(
    source: Path, output: Path | None, overlay: Path | None, as_json: bool, options: dict[str, Any]
) -> None:
    source = locate(source)
    for path, suffix in ((output, ".csv"), (overlay, ".png")):
        if path:
            require_not_input([source], path)
            if path.suffix.lower() != suffix:
                raise InputError(f"{path}: this output is a {suffix} file. End its name with {suffix}.")
    draft, track = read_track(source, **options)
    if overlay and draft.picture:
        require_not_input([draft.picture.path], overlay)
    radius = tightest_radius(draft.track)
    facts: dict[str, Any] = {
        "understood": draft.note,
        "length": track.length,
        "plan_length": track.plan_length,
        "closed": track.closed,
        "width": track.width,
        "crossings": len(find_crossings(track)),
        "tightest_radius": radius if radius < 1e3 * track.length else None,
    }
    print(json.dumps(facts, indent=2) if as_json else _worded(source, facts))
    if output:
        write_points(track, output)
        say(f"Wrote {output}")
    if overlay:
        write_overlay(draft, options.get("page", 1), overlay)
        say(f"Wrote {overlay}")


def _worded(source: Path, facts: dict[str, Any]) -> str:
    level, sloped, radius = metres(facts["plan_length"]), metres(facts["length"]), facts["tightest_radius"]
    rows = {
        "length": level + ("" if level == sloped else f" from above, {sloped} with its slopes"),
        "closed": "yes" if facts["closed"] else "no",
        "crossings": facts["crossings"],
        "tightest radius": metres(radius) if radius else "none: it is straight",
    }
    return "\n".join(
        [f"{source.name}: {facts['understood']}", *(f"{name:17}{row}" for name, row in rows.items())]
    )
