"""Finds a board by name. Amaranth is slow to import, so nothing is loaded until then."""

import importlib
import importlib.util
import shlex
import sys
from typing import TYPE_CHECKING

from ..errors import BoardError

if TYPE_CHECKING:
    from .board import Board

#: Each is a module of this package.
BOARDS = {"icebreaker": "ICEBreaker", "ulx3s": "ULX3S", "tangnano9k": "TangNano9K"}


def require(module: str) -> None:
    """Checks for a part of the `fpga` extra."""
    if not importlib.util.find_spec(module):
        raise BoardError(
            f"the FPGA tools are not installed ({module} is missing); in the checkout, run: "
            f'{shlex.quote(sys.executable)} -m pip install ".[fpga]"'
        )


def find_board(name: str) -> "type[Board]":
    require("amaranth_boards")
    board: type[Board] = getattr(importlib.import_module(f".{name}", __package__), BOARDS[name])
    return board
