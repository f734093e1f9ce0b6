"""Reading the files that users hand us."""

from pathlib import Path

from ..errors import FirmwareError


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
