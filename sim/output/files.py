"""Writing files so that a failure leaves the old contents in place."""

import contextlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ..errors import SimulationError


@contextlib.contextmanager
def atomic_output(path: Path) -> Iterator[IO[bytes]]:
    """A seekable file that becomes `path` if the block succeeds. A bad path fails on entry."""
    with atomic_path(path) as partial, partial.open("r+b") as file:
        yield file


@contextlib.contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Likewise an empty file's name, for a library that opens its own."""
    try:
        if path.exists() and not path.is_file():
            # A device or pipe cannot be replaced, only written. A folder fails here.
            with path.open("wb") as device, tempfile.TemporaryDirectory() as folder:
                (spool := Path(folder, "spool")).touch()
                yield spool
                with spool.open("rb") as contents:
                    shutil.copyfileobj(contents, device)
            return
        target = Path(os.path.realpath(path))
        partial = target.with_name(f".studio2-{secrets.token_hex(6)}.partial")
        partial.touch(exist_ok=False)
        try:
            yield partial
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise SimulationError(
            f"cannot write {path}: {error.strerror or error}; choose another path"
        ) from error


def write_file(path: Path, contents: bytes) -> None:
    with atomic_output(path) as file:
        file.write(contents)
