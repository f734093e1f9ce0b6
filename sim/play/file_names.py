"""Names for the screenshots, waveforms and states that a key writes."""

import itertools
from pathlib import Path


def unused_path(suffix: str) -> Path:
    """In the current folder."""
    paths = (Path(f"studio2-{number:03}{suffix}") for number in itertools.count(1))
    return next(path for path in paths if not path.exists())
