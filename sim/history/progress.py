"""Saying how far a long replay has got."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

#: Takes how much is done, and how much there is.
Progress = Callable[[int, int], None]

_INTERVAL = 0.5  # seconds


@contextlib.contextmanager
def progress_bar(what: str, *, at_once: bool = False) -> Iterator[Progress]:
    """On standard error: one line that changes on a terminal, and otherwise one for each tenth."""
    is_terminal = bool(sys.stderr) and sys.stderr.isatty()
    due, shown = time.monotonic() + _INTERVAL * (not at_once), -1

    def say(text: str) -> None:
        with contextlib.suppress(OSError):
            print(text, end="" if is_terminal else "\n", file=sys.stderr, flush=True)

    def progress(done: int, total: int) -> None:
        nonlocal due, shown
        percent = min(100, 100 * done // max(1, total))
        step = percent if is_terminal else percent // 10
        if step > shown and time.monotonic() >= due:
            due, shown = time.monotonic() + _INTERVAL, step
            say("\r" * is_terminal + f"{what}: {percent}%")

    try:
        yield progress
    finally:
        if is_terminal and shown >= 0:
            say("\r" + " " * (len(what) + len(": 100%")) + "\r")
