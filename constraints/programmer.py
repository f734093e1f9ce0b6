"""Sends a bitstream to a board, with openFPGALoader or, for the iCE40, iceprog."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .boards.board import Board
from .boards.families import ICE40
from .errors import BoardError


def program(board: Board, bitstream: Path, *, volatile: bool) -> None:
    """Shows the programmer's output as it comes."""
    file, kept = str(bitstream.absolute()), f"the bitstream is {bitstream}"
    memory = "--write-sram" if volatile else "--write-flash"
    choices = [["openFPGALoader", "--board", board.loader_name, memory, file]]
    if board.family == ICE40 and not volatile:
        choices.append(["iceprog", file])
    command = next((words for words in choices if shutil.which(words[0])), None)
    if not command:
        raise BoardError(
            "openFPGALoader is not on the PATH; install it, as with `apt install openfpgaloader` "
            f"or `brew install openfpgaloader`; {kept}"
        )

    print(f"Running {shlex.join(command)}", file=sys.stderr, flush=True)
    said = ""
    try:
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
        ) as process:
            for line in process.stdout or ():
                print(line, end="", file=sys.stderr)
                said += line
    except OSError as error:
        raise BoardError(
            f"cannot run {command[0]}: {error.strerror}; reinstall it; {kept}"
        ) from error
    if process.returncode:
        raise BoardError(f"{command[0]} failed; {_advice(said)}; {kept}")


def _advice(said: str) -> str:
    if re.search(r"usb_open|permission|denied", said, re.IGNORECASE):
        return "install openFPGALoader's udev rules, then plug the board in again"
    if re.search(r"idcode", said, re.IGNORECASE):
        return "check that --board and --device name this FPGA"
    return "check that the board is plugged in with a data cable, and that you may use its USB port"
