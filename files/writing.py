"""The one way to write a user's file: all of a command's files change together, or none does."""

import contextlib
import errno
import os
import re
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import IO

from .errors import UserError
from .inputs import is_input, tracking_inputs
from .signals import deferred_signals

STANDARD_OUTPUT = Path("-")
_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(?:dev|proc/self)/fd/(\d{1,9})")
_MAX_SYMLINKS = 40


class OutputError(UserError):
    """A file cannot be written, or must not be."""


class NameClash(OutputError):
    """An output has the name of an input, or of another output."""


def descriptor_of(path: Path) -> int | None:
    """The open file that a name stands for, such as 1 for `-`. It is written where it stands."""
    if path == STANDARD_OUTPUT:
        return 1
    for _ in range(_MAX_SYMLINKS):
        if match := _DESCRIPTOR.fullmatch(os.path.normpath(path.absolute())):
            return int(match[2]) if match[2] else {"out": 1, "err": 2}[match[1]]
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def is_stream(path: Path) -> bool:
    """Whether it is anything but a plain file, or the place for one."""
    with _as_output_error(path):
        return descriptor_of(path) is not None or (path.exists() and not path.is_file())


def is_read_only(path: Path) -> bool:
    """Even root heeds a file that nobody may write."""
    writers = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
    return path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & writers)


def write_file(path: Path, contents: bytes) -> None:
    with Outputs() as outputs:
        outputs.open(path).write(contents)


class Outputs:
    """Open each file before the work, so that a bad path fails at once. They are kept on success.

    A pipe or device is written as the work goes, and cannot be taken back.
    """

    def __init__(self) -> None:
        self._stack = contextlib.ExitStack()
        self._files: list[_Replacement] = []
        self._streams: list[tuple[Path, IO[bytes], IO[bytes] | None]] = []  # with any spool

    def __enter__(self) -> "Outputs":
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        with self._stack:
            if error is None:
                self._commit()
            elif isinstance(error, OSError) and (paths := self._paths()):
                with _as_output_error(" or ".join(map(str, paths))):
                    raise error

    def open(self, path: Path, *, seekable: bool = False) -> IO[bytes]:
        with _as_output_error(path):
            if not is_stream(path):
                return self._replace(path).file
            spool = self._close_on_exit(tempfile.TemporaryFile()) if seekable else None  # noqa: SIM115
            stream = self._stream(path, spool)
            return spool or stream

    def complete(self, file: IO[bytes]) -> None:
        """Writes out what `open` gave, so that any lack of room shows now."""
        for entry in self._streams:
            if file in entry[1:]:
                self._streams.remove(entry)
                _flush_stream(*entry[1:])
                return
        file.flush()

    def abandon(self, file: IO[bytes]) -> None:
        """Gives up one output, and frees its room. The others are still kept."""
        self._streams = [entry for entry in self._streams if file not in entry[1:]]
        for each in [each for each in self._files if each.file is file]:
            self._files.remove(each)
            each.discard()

    def _paths(self) -> list[Path]:
        return [*(file.path for file in self._files), *(path for path, _, _ in self._streams)]

    def _close_on_exit(self, file: IO[bytes]) -> IO[bytes]:
        def close() -> None:
            with contextlib.suppress(OSError):  # on success, `_commit` has flushed it
                file.close()

        self._stack.callback(close)
        return file

    def _stream(self, path: Path, spool: IO[bytes] | None) -> IO[bytes]:
        number = descriptor_of(path)
        if number is not None and number in (descriptor_of(other) for other in self._paths()):
            raise NameClash(f"{path} is named twice; send only one output there")
        if number == 1:
            sys.stdout.flush()
        file = path.open("ab") if number is None else os.fdopen(os.dup(number), "wb")
        self._streams.append((path, self._close_on_exit(file), spool))
        return file

    def _replace(self, path: Path) -> "_Replacement":
        target = Path(os.path.realpath(path))
        others = (file.target for file in self._files)
        if is_input(path) or os.path.normcase(target) in map(os.path.normcase, others):
            raise NameClash(
                f"{path} is named twice, or is an input, and would be overwritten; use another name"
            )
        if is_read_only(target):
            raise OutputError(f"{path} is read-only; make it writable, or use another name")
        self._files.append(file := _Replacement(path, target))
        self._stack.callback(file.discard)
        return file

    def _commit(self) -> None:
        for path, stream, spool in self._streams:
            with _as_output_error(path):
                _flush_stream(stream, spool)
        with deferred_signals(), contextlib.ExitStack() as undo:
            for file in self._files:
                if is_input(file.path):  # by now, a design may have read it
                    raise NameClash(f"{file.path} is an input too; use another name")
                with _as_output_error(file.path), tracking_inputs(enabled=False):
                    file.finish(keep_old=len(self._files) > 1)
            for file in self._files:
                with _as_output_error(file.path):
                    file.partial.replace(file.target)
                undo.callback(file.undo)
            undo.pop_all()


class _Replacement:
    """New contents, beside the file that they are for."""

    def __init__(self, path: Path, target: Path) -> None:
        self.path, self.target = path, target
        self.partial = target.with_name(f".studio2-{secrets.token_hex(6)}.partial")
        self._old = self.partial.with_suffix(".old")
        _check_name(target)
        nameless = _anonymous_file(target.parent)
        self._is_nameless = nameless is not None
        self.file: IO[bytes] = nameless or self.partial.open("xb")

    def finish(self, *, keep_old: bool) -> None:
        """Does all that can fail, short of the rename."""
        if self._is_nameless:
            self.file.flush()
            number = self.file.fileno()
            os.link(f"/proc/self/fd/{number}", self.partial, src_dir_fd=number)
        self.file.close()
        if self.target.exists():
            shutil.copymode(self.target, self.partial)
            if keep_old:
                try:
                    os.link(self.target, self._old)
                except OSError:  # such as on FAT
                    shutil.copy2(self.target, self._old)

    def undo(self) -> None:
        with contextlib.suppress(OSError):
            self._old.replace(self.target) if self._old.exists() else self.target.unlink()

    def discard(self) -> None:
        for step in (self.file.close, self.partial.unlink, self._old.unlink):
            with contextlib.suppress(OSError):
                step()


def _flush_stream(stream: IO[bytes], spool: IO[bytes] | None) -> None:
    if spool:
        spool.seek(0)
        shutil.copyfileobj(spool, stream)
    stream.flush()


def _check_name(target: Path) -> None:
    """Raises for a name that is too long, or leads through a loop of links."""
    with contextlib.suppress(FileNotFoundError):
        target.stat()


def _anonymous_file(folder: Path) -> IO[bytes] | None:
    """Where the system has these, not even a killed process leaves a file behind."""
    if hasattr(os, "O_TMPFILE") and Path("/proc/self/fd").is_dir():
        with contextlib.suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


@contextlib.contextmanager
def _as_output_error(path: object) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has had enough, which is no fault
    except (OSError, ValueError) as error:
        raise OutputError(write_error_message(path, error)) from error


def write_error_message(path: object, error: Exception) -> str:
    is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EFBIG)
    advice = "make room, or write less" if is_full else "choose another path"
    return f"cannot write {path}: {getattr(error, 'strerror', None) or error}; {advice}"
