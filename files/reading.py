"""Reading the files that users hand us."""

from pathlib import Path

from .errors import UserError


def read_limited(
    path: Path, limit: int, kind: str, error_type: type[UserError] = UserError
) -> bytes:
    """The contents of a `kind` of file, of at most `limit` bytes. Else raises `error_type`."""
    try:
        with path.open("rb") as file:
            contents = file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise error_type(f"cannot read {path}: {cause}; give the path of a {kind}") from error
    if len(contents) > limit:
        raise error_type(f"{path} is over {limit // 1024} KB, too large for a {kind}")
    return contents
