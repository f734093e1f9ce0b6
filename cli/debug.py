"""step through the gateware, with breakpoints and watchpoints"""

import argparse
import sys
from pathlib import Path

from studio2.firmware.files import read_limited, text_lines

from .arguments import (
    add_keys,
    add_machine,
    key_script,
)

_MAX_SCRIPT_BYTES = 1 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_machine(parser)
    add_keys(parser)
    parser.add_argument(
        "--script", metavar="FILE", type=Path, help="run these commands in place of a prompt"
    )


def main(arguments: argparse.Namespace) -> None:
    from studio2.sim.debug.debugger import Debugger
    from studio2.sim.trace.bench import Bench, Setup

    path = arguments.script
    script = text_lines(read_limited(path, _MAX_SCRIPT_BYTES, "debugger script")) if path else None
    keys = key_script(arguments.keys)
    debugger = Debugger(
        Bench(
            Setup.load(
                arguments.cartridge, arguments.system_rom, keys, arguments.layout, arguments.design
            )
        )
    )
    if script is not None:
        debugger.run_script(script, str(path))
    elif sys.stdin.isatty():
        debugger.converse()
    else:
        debugger.run_script((line.decode(errors="replace") for line in sys.stdin.buffer), "input")
