"""Finding the outside programs that some tests use."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def find(name):
    return shutil.which(name) or shutil.which(name, path="/usr/games")


def optional(name):
    """The program's path. Without it the test is skipped, except in CI, where it fails."""
    if path := find(name):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
