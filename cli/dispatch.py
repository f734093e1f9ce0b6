"""Chooses the command, and turns every expected failure into a message and a status."""

import importlib.metadata
import os
import signal
import sys
from collections.abc import Sequence
from types import FrameType

from studio2.constraints.errors import BoardError
from studio2.firmware import FirmwareError
from studio2.sim import SimulationError
from studio2.sim.engine.design import gateware_fault

from . import asm, build, check, debug, disasm, export, flash, info, play, remote, run, trace
from .arguments import Parser, UsageError

_COMMANDS = {
    "play": play,
    "run": run,
    "trace": trace,
    "debug": debug,
    "check": check,
    "asm": asm,
    "disasm": disasm,
    "info": info,
    "export": export,
    "build": build,
    "flash": flash,
    "remote": remote,
}


def _parser() -> Parser:
    parser = Parser(prog="studio2", description="The RCA Studio II, as gateware.")
    version = importlib.metadata.version("studio2")
    parser.add_argument("--version", action="version", version=f"studio2 {version}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(command=module.main)
    return parser


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command line and returns its exit status."""
    # Being told to stop is like Ctrl-C: partial files go, and a game's keys are saved.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _interrupt)
    try:
        arguments = _parser().parse_args(argv)
        arguments.command(arguments)
        sys.stdout.flush()
    except (UsageError, BoardError, FirmwareError, SimulationError) as error:
        for line in str(error).split("\n"):
            # The assembler's lines start with file:line:column, where editors look for it.
            print(line if ": error: " in line else f"studio2: {line}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("studio2: interrupted", file=sys.stderr)
        return 130
    except OSError as error:
        # Standard output has gone; leave Python nothing to flush at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if not isinstance(error, BrokenPipeError):
            print(f"studio2: {error}", file=sys.stderr)
        return 1
    except Exception as error:
        if not (fault := gateware_fault(error)):
            raise
        print(f"studio2: {fault}", file=sys.stderr)
        return 1
    return 0
