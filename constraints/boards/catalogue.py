# amaranth: UnusedElaboratable=no
"""Finds a board by name. Amaranth is slow to import, so nothing is loaded until then."""

import importlib
import importlib.util
import shlex
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

from studio2.files.user_code import UserCode

from ..errors import BoardError

if TYPE_CHECKING:
    from .board import Board

#: Each is a module of this package, with `_` for `-`.
BOARDS = {
    "icebreaker": "ICEBreaker",
    "icesugar": "ICESugar",
    "ulx3s": "ULX3S",
    "icepi-zero": "IcepiZero",
    "tangnano9k": "TangNano9K",
    "tangnano20k": "TangNano20K",
}
_USER_BOARDS = UserCode("board", "examples/hx8k.py:Breakout", BoardError)


def require_package(module: str) -> None:
    """Checks for a part of the `fpga` extra."""
    if not importlib.util.find_spec(module):
        raise BoardError(
            f"the FPGA tools are not installed ({module} is missing); in the checkout, run: "
            f'{shlex.quote(sys.executable)} -m pip install ".[fpga]"'
        )


def find_board(name: str) -> "type[Board]":
    require_package("amaranth_boards")
    module = importlib.import_module(f".{name.replace('-', '_')}", __package__)
    board: type[Board] = getattr(module, BOARDS[name])
    return board


def open_board(
    name: str,
    system_rom: bytes,
    cartridge: Mapping[int, bytes],
    device: str | None = None,
    console: str = "studio2",
) -> "Board":
    """One of `BOARDS`, or a user's FILE.py:NAME."""

    def make(kind: "type[Board]") -> "Board":
        board = kind(system_rom, cartridge, device)
        board.console_name = console
        return board

    if name in BOARDS:
        return make(find_board(name))
    path, name = _USER_BOARDS.split(name)
    require_package("amaranth_boards")
    from .board import Board

    with _USER_BOARDS.load(path, name) as kind:
        if not (isinstance(kind, type) and issubclass(kind, Board)):
            raise BoardError(f"{name} is not a board; name a subclass of studio2.constraints.Board")
        board = make(kind)
        _ = board.plan  # runs the rest of the user's code
        return board
