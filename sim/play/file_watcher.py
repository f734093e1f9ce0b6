"""Restarts the console when a cartridge's files, or a design's, are saved."""

import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

from studio2.files.errors import UserError
from studio2.files.text import printable
from studio2.firmware.asm.assemble import source_files

from ..simulation import Simulation

_INTERVAL = 0.1  # seconds
_MAX_ERROR_LENGTH = 300  # characters


class FileWatcher:
    """After a bad save the old game plays on, and `error` says what is wrong."""

    def __init__(
        self, paths: list[Path], start: Callable[[], Simulation], syntax: str | None = None
    ) -> None:
        self._paths, self._start, self._syntax = paths, start, syntax
        self._due, self.error = 0.0, ""
        self._seen: list[object] = []
        self._loaded: list[object] = []
        self._find_files()

    def poll(self) -> Simulation | None:
        """A new machine, once a change has been still for a moment: editors save in steps."""
        if time.monotonic() < self._due:
            return None
        self._due = time.monotonic() + _INTERVAL
        before, self._seen = self._seen, self._file_versions()
        if self._seen == self._loaded or self._seen != before:
            return None
        self._find_files()
        machine, faults = None, []
        with warnings.catch_warnings(record=True) as caught:
            try:
                machine = self._start()
            except UserError as error:
                faults = str(error).split("\n")
        if "curses" not in sys.modules:  # which has the terminal
            for line in [*(str(warning.message) for warning in caught), *faults]:
                print(printable(line), file=sys.stderr)
        first = "".join(faults[:1]).removeprefix(str(self._paths[0].parent / "_")[:-1])
        self.error = printable(first.replace(" error:", ""))[:_MAX_ERROR_LENGTH]
        return machine

    def _find_files(self) -> None:
        self._files = [
            file
            for path in self._paths
            for file in (
                source_files(path, self._syntax) if path.suffix.lower() == ".asm" else [path]
            )
        ]
        self._seen = self._loaded = self._file_versions()

    def _file_versions(self) -> list[object]:
        return [_file_version(path) for path in self._files]


def _file_version(path: Path) -> object:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
