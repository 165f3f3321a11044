"""What the `trace` command does."""

from pathlib import Path
from typing import Any

from trainview.bundled import locate
from trainview.cli.console import say
from trainview.errors import InputError
from trainview.formats.overlays import write_overlay
from trainview.formats.points import write_points
from trainview.formats.scenes import read_track
from trainview.outputs import protect
from trainview.scene.draft import metres
from trainview.track.corners import tightest_radius
from trainview.track.crossings import find_crossings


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
        write_overlay(draft, source, overlay)
        say(f"Wrote {overlay}")
