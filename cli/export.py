"""write one of our ROMs to a file, or the gateware as Verilog"""

import argparse

from studio2.files.writing import Outputs
from studio2.firmware import load_cartridge
from studio2.firmware.cartridge import paginate
from studio2.firmware.images.builtin_roms import GAMES, builtin_program
from studio2.firmware.images.formats import write_image

from .arguments import (
    UsageError,
    add_cartridge_option,
    add_design,
    add_system_rom,
    check_slot,
    console,
    output,
    rom_suffix,
    roms,
)
from .board_link import board_console

_ROMS = ("system", *GAMES)
_WITH_ROMS = ("console", "board")
_GATEWARE = (*_WITH_ROMS, "cdp1802", "cdp1861", "cdp1864")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        metavar="NAME",
        nargs="?",
        choices=_ROMS + _GATEWARE,
        help=f"a ROM ({', '.join(_ROMS)}) or gateware ({', '.join(_GATEWARE)})",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=output,
        required=True,
        help="a .st2, .bin or .hex file for a ROM, or a .v file for gateware",
    )
    add_cartridge_option(parser)
    add_system_rom(parser)
    add_design(parser)


def main(arguments: argparse.Namespace) -> None:
    name, path = arguments.name, arguments.output
    if name is None and arguments.design is None:
        raise UsageError("give a NAME or --design to export; see `studio2 export --help`")
    if arguments.design is not None and name not in (None, "console"):
        raise UsageError(f"--design takes the console's place; leave out {name}")
    if (name not in _WITH_ROMS or arguments.design) and (
        arguments.cartridge or arguments.system_rom
    ):
        raise UsageError(
            "--cartridge and --system-rom apply to `export console` and `export board` only, "
            "without --design; leave them out"
        )
    if arguments.console and (arguments.design or name not in _ROMS + _WITH_ROMS):
        raise UsageError("a chip or a design is the same for every console; leave out --console")
    check_slot(arguments)

    if name not in _ROMS and path.suffix.lower() in (".st2", ".bin", ".rom", ".hex"):
        raise UsageError(
            f"gateware is written as Verilog, not as a ROM; rename {path} to end in .v"
        )

    with Outputs() as outputs:
        outputs.open(path).write(_rom(arguments) if name in _ROMS else _verilog(arguments).encode())


def _rom(arguments: argparse.Namespace) -> bytes:
    if arguments.name in GAMES:
        load_cartridge(arguments.name, console=console(arguments))  # which says if it cannot fit
    program = builtin_program(arguments.name, console(arguments))
    return write_image(paginate(program.memory), program.title, rom_suffix(arguments.output))


def _verilog(arguments: argparse.Namespace) -> str:
    # Amaranth is slow to import.
    from studio2.sim.export.verilog import (
        board_verilog,
        chip_verilog,
        console_verilog,
        design_verilog,
    )

    if arguments.design is not None:
        return design_verilog(arguments.design, arguments.name)
    if arguments.name not in _WITH_ROMS:
        return chip_verilog(arguments.name)
    if arguments.name == "board":
        held = board_console(arguments)
        return board_verilog(*roms(arguments), held)
    return console_verilog(*roms(arguments), console(arguments))
