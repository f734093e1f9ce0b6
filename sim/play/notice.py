"""A message that shows over the picture for a while."""

import contextlib
import time
from collections.abc import Iterator

from studio2.files.errors import UserError
from studio2.files.text import printable

BRIEF, LONG = 3, 10  # seconds


class Notice:
    def __init__(self) -> None:
        self._text, self._until = "", 0.0

    @property
    def text(self) -> str:
        return self._text if time.monotonic() < self._until else ""

    def show(self, text: str, seconds: float = BRIEF) -> None:
        self._text, self._until = text, time.monotonic() + seconds

    @contextlib.contextmanager
    def showing_errors(self) -> Iterator[None]:
        """What goes wrong in the block is shown, and the game goes on."""
        try:
            yield
        except UserError as error:
            self.show(printable(str(error).partition("\n")[0]), LONG)
