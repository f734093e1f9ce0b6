"""Where a user's things are kept when no file is named for them."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return Path(os.environ.get("STUDIO2_DATA") or platformdirs.user_data_dir("studio2")).absolute()


def cache_folder() -> Path:
    """For what can be made again: compiled models, and our assembled ROMs."""
    folder = os.environ.get("STUDIO2_CACHE") or platformdirs.user_cache_dir("studio2")
    return Path(folder).absolute()
