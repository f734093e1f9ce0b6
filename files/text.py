"""The one decoder for text, from files and pipes alike, and making text safe to show."""

import codecs
import functools
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

_BREAK = re.compile(r"\r\n|\r|\n")  # not `splitlines`, which also breaks at what a comment may hold
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # such a stream cannot be cut at a byte
_END_OF_DOS_TEXT = "\x1a"


def decode(contents: bytes) -> str:
    """Text as any editor saved it: UTF-8, UTF-16 with a byte-order mark, Windows or Latin-1."""
    text = _decoder()(contents, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup
    return (text or "").rstrip(_END_OF_DOS_TEXT)


@functools.cache
def _decoder() -> "type[UnicodeDammit]":
    """Imported late, so that only a command that reads a user's text pays for it."""
    import logging

    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of an empty file
    return UnicodeDammit


def split_lines(text: str) -> list[str]:
    """With any line ending."""
    return _BREAK.split(text)


def text_lines(contents: bytes) -> list[str]:
    return split_lines(decode(contents))


def stream_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """Likewise for a pipe, each line as soon as it is whole. UTF-16 waits for the end."""
    waiting, after_return = b"", False
    for chunk in chunks:
        waiting += chunk.removeprefix(b"\n") if after_return else chunk
        after_return = False
        end = max(waiting.rfind(b"\n"), waiting.rfind(b"\r")) + 1
        if end and not waiting.startswith(_UTF16_MARKS):
            after_return = waiting.endswith(b"\r")
            yield from text_lines(waiting[:end])[:-1]
            waiting = waiting[end:]
    if waiting:
        yield from text_lines(waiting)


def printable(text: str) -> str:
    """With a question mark for each character that a terminal would obey, and not show."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)
