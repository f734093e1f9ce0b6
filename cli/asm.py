"""assemble 1802 source into a cartridge or system ROM"""

import argparse
import contextlib
import sys
from pathlib import Path

from studio2.firmware import assemble
from studio2.firmware.images.cartridge import paginate
from studio2.firmware.images.formats import write_image
from studio2.sim.output.files import atomic_output

from .arguments import check_outputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", type=Path, help="the main source file")
    parser.add_argument(
        "-o", "--output", metavar="F", type=Path, required=True, help="a .st2, .bin or .hex file"
    )
    parser.add_argument(
        "--listing", metavar="F", type=Path, help="write each line with its address and bytes"
    )
    parser.add_argument(
        "--symbols", metavar="F", type=Path, help="write each name with its value, in order"
    )
    parser.add_argument(
        "--warn-long",
        action="store_true",
        help="warn of three-cycle instructions, which garble the picture",
    )


def main(arguments: argparse.Namespace) -> None:
    paths = [arguments.output, arguments.listing, arguments.symbols]
    check_outputs(paths, [arguments.source])
    program = assemble(arguments.source, warn_long=arguments.warn_long)
    check_outputs(paths, program.files)
    for warning in program.warnings:
        print(warning, file=sys.stderr)

    symbols = sorted((value, name) for name, value in program.symbols.items())
    image = write_image(paginate(program.memory), program.title, arguments.output.suffix)
    outputs = {
        arguments.output: image,
        arguments.listing: program.listing.encode(),
        arguments.symbols: "".join(f"{value:04X} {name}\n" for value, name in symbols).encode(),
    }
    with contextlib.ExitStack() as stack:
        for path, contents in outputs.items():
            if path:
                stack.enter_context(atomic_output(path)).write(contents)
