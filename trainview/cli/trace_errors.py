"""Showing where tracing failed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from trainview.errors import InputError
from trainview.exporting.overlays import write_refusal
from trainview.outputs import unused_path
from trainview.tracing.trace import TraceError


@contextmanager
def marking_trace_errors() -> Iterator[None]:
    """Where a refusal points into a picture, save a copy with the places marked, and name it in the message."""
    try:
        yield
    except TraceError as refusal:
        if len(refusal.places):
            path = unused_path(f"{refusal.path.stem}-refused.png")
            with suppress(InputError):  # in a folder that cannot be written to, the message still stands
                write_refusal(refusal, path)
                refusal.args = (f"{refusal} The place is marked in {path}.",)
        raise
