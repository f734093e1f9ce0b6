"""compare the compiled model with Amaranth's simulator, in every clock"""

import argparse

from studio2.hdl.facts import FRAME_CLOCKS

from .arguments import add_keys, add_machine, count, key_script, slot, system_rom


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_machine(parser)
    add_keys(parser)
    parser.add_argument(
        "--clocks",
        metavar="N",
        type=count,
        default=FRAME_CLOCKS,
        help=f"how many (default: {FRAME_CLOCKS}, one frame)",
    )


def main(arguments: argparse.Namespace) -> None:
    from studio2.sim.engine.check import Checker  # Amaranth is slow to import

    keys, cartridge = key_script(arguments.keys), slot(arguments)
    image = system_rom(arguments, cartridge)
    checker = Checker(arguments.design)
    if image is not None:
        checker.load_system_rom(image)
    if cartridge is not None:
        checker.load_cartridge(cartridge.pages)
    checker.run(arguments.clocks, keys)
    found = checker.library.description
    print(
        f"The compiled model agrees with Amaranth's simulator for {arguments.clocks} clocks, "
        f"in {len(found.signals)} signals and {len(found.memories)} memories."
    )
    if not found.one_edge:
        print("It runs by delta cycles, which is slower, for its other clock edges or resets.")
    elif not found.unrolled:
        print(
            "It runs a clock at a time, which is slower, as its machine cycle cannot be unrolled."
        )
