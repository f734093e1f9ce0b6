"""write one of our ROMs to a file, or the gateware as Verilog"""

import argparse
from pathlib import Path

from studio2.firmware import load_cartridge, load_system_rom
from studio2.firmware.images.cartridge import paginate
from studio2.firmware.images.formats import write_image
from studio2.firmware.images.load import GAMES, built_in
from studio2.sim.output.files import write_file

from .arguments import (
    UsageError,
    add_design,
    add_layout,
    add_system_rom,
    check_outputs,
    machine_files,
)

_ROMS = ("system", *GAMES)
_GATEWARE = ("console", "cdp1802", "cdp1861")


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
        metavar="F",
        type=Path,
        required=True,
        help="for a ROM, a .st2, .bin or .hex file",
    )
    parser.add_argument(
        "--cartridge", metavar="CART", help=f"what is in the console's slot (default: {GAMES[0]})"
    )
    add_layout(parser)
    add_system_rom(parser)
    add_design(parser)


def main(arguments: argparse.Namespace) -> None:
    name, output = arguments.name, arguments.output
    if name is None and arguments.design is None:
        raise UsageError("give a NAME or --design to export; see `studio2 export --help`")
    if arguments.design is not None and name not in (None, "console"):
        raise UsageError(f"--design takes the console's place; leave out {name}")
    if (name != "console" or arguments.design) and (arguments.cartridge or arguments.system_rom):
        raise UsageError(
            "--cartridge and --system-rom apply to `export console` only, without --design"
        )
    check_outputs([output], machine_files(arguments))

    if name in _ROMS:
        program = built_in(name)
        write_file(output, write_image(paginate(program.memory), program.title, output.suffix))
        return

    # Amaranth is slow to import.
    from studio2.sim.output.verilog import chip_verilog, console_verilog, design_verilog

    if arguments.design is not None:
        verilog = design_verilog(arguments.design, name)
    elif name == "console":
        cartridge = load_cartridge(arguments.cartridge or GAMES[0], layout=arguments.layout)
        verilog = console_verilog(load_system_rom(arguments.system_rom), cartridge.pages)
    else:
        verilog = chip_verilog(name)
    write_file(output, verilog.encode())
