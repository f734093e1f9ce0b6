"""Reading the files that users hand us."""

import codecs
import re
from pathlib import Path

from .errors import FirmwareError


def read_limited(path: Path, limit: int, kind: str) -> bytes:
    """The contents of a file that should be a `kind` of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            contents = file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise FirmwareError(f"cannot read {path}: {cause}; give the path of a {kind}") from error
    if len(contents) > limit:
        raise FirmwareError(f"{path} is over {limit // 1024} KB, too large for a {kind}")
    return contents


def text_lines(contents: bytes) -> list[str]:
    """Splits text as any editor saved it: UTF-8, UTF-16 or Latin-1, with any line ending."""
    is_wide = contents.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = contents.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = contents.removeprefix(codecs.BOM_UTF8).decode("latin-1")
    # Not `splitlines`, which also breaks at characters that a comment may hold. 1A ends DOS text.
    return re.split(r"\r\n|\r|\n", text.rstrip("\x1a"))
