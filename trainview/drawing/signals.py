"""Holding signals back while VTK draws."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from trainview.outputs import TERMINATION_SIGNALS


@contextmanager
def deferred_signals() -> Iterator[None]:
    """Python's handlers for Ctrl-C and termination run after the block, and not inside it.

    If one raised inside an observer, VTK would end the process on the spot, and nothing would be cleaned up.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    candidates = [signal.SIGINT, *TERMINATION_SIGNALS] if is_main_thread else []
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _frame: received.append(number))
        for number in candidates
        if callable(signal.getsignal(number))
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
