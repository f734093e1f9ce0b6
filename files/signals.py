"""Holding signals back while something must not be cut short."""

import contextlib
import signal
import threading
from collections.abc import Iterator

#: Those that ask a program to stop, of the ones that this system has.
STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


class Terminated(KeyboardInterrupt):
    """SIGTERM or SIGHUP. Unlike Ctrl-C, these always end the program."""


@contextlib.contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Yields the signals that have come so far. The first takes effect as the block ends."""
    pending: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()  # no other gets signals
    handled = [
        n for n in STOP_SIGNALS if is_main and signal.getsignal(n) not in (signal.SIG_IGN, None)
    ]
    previous = {n: signal.signal(n, lambda number, _: pending.append(number)) for n in handled}
    try:
        yield pending
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
        if pending:
            signal.raise_signal(pending[0])
