"""What the assembler and the loaders raise."""

import contextlib
import os
import warnings
from collections.abc import Iterator

from studio2.files.errors import UserError
from studio2.files.text import printable


class FirmwareError(UserError):
    """A source or image that cannot be used. The message has one line for each fault."""


class FirmwareWarning(UserWarning):
    """A file has loaded, but may not be what its author meant. The message is one line."""


@contextlib.contextmanager
def prefix_errors(name: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except FirmwareError as error:
        raise FirmwareError(f"{name}: {error}") from None


def warn(message: str) -> None:
    warnings.warn(printable(message), FirmwareWarning, stacklevel=2)
