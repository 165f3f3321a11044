"""The lines that tell a user what was understood of each input."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from trainview.formatting import metres
from trainview.loading.align import Alignment
from trainview.loading.track_source import TrackSource


def track_note(name: str, source: TrackSource) -> str:
    part = f" ({source.name})" if source.name else ""
    return f"{Path(name).name}{part}: {source.summary}"


def run_notes(alignment: Alignment, remarks: Sequence[str] = ()) -> Iterator[str]:
    """A line for each log. `remarks` has one for each of the alignment's requests, or none."""
    owners = [owner for _, owner in alignment.requests]
    for index, run in enumerate(alignment.runs):
        spec, _ = alignment.requests[owners.index(index)]
        own_remarks = [remark for remark, owner in zip(remarks, owners) if owner == index and remark]
        figures = f"{run.duration:,.3f} s, {metres(run.length)}"
        yield f"{Path(spec.log).name}: {'; '.join([run.note, figures, *own_remarks])}"
