"""Which files a command has read, so that it never writes over one.

Python reports each `open`, so this knows of includes, and of whatever a user's design reads.
"""

import contextlib
import functools
import os
import stat
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

_opened_paths: ContextVar[set[str] | None] = ContextVar("read", default=None)


@contextlib.contextmanager
def tracking_inputs(*, enabled: bool = True) -> Iterator[None]:
    """Wraps a whole command; or, not `enabled`, a look at an old output."""
    _install_audit_hook()
    token = _opened_paths.set(set() if enabled else None)
    try:
        yield
    finally:
        _opened_paths.reset(token)


def is_input(path: Path) -> bool:
    """Under any of its names. A file that was redirected to standard input counts."""
    try:
        status = path.stat()
    except OSError:
        return False
    if not stat.S_ISREG(status.st_mode):
        return False
    return any(_is_same_file(status, source) for source in (0, *(_opened_paths.get() or ())))


def allow_overwrite(path: Path) -> None:
    """Lets a file that has been read be replaced after all."""
    if read := _opened_paths.get():
        status = path.stat()
        read -= {source for source in read if _is_same_file(status, source)}


def _is_same_file(status: os.stat_result, source: int | str) -> bool:
    try:
        return os.path.samestat(status, os.stat(source))  # noqa: PTH116
    except (OSError, ValueError):
        return False


@functools.cache
def _install_audit_hook() -> None:
    sys.addaudithook(_record_open)


def _record_open(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (read := _opened_paths.get()) is not None:
        path, _, flags = arguments
        if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_RDWR):
            with contextlib.suppress(OSError):  # the current folder may have gone
                read.add(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100
