"""record signals as a waveform, a timing diagram or an instruction log"""

import argparse
from pathlib import Path

from studio2.firmware.files.writing import Outputs, is_stream

from .arguments import (
    UsageError,
    add_keys,
    add_machine,
    count,
    key_script,
    offset,
    output,
)
from .messages import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_machine(parser)
    add_keys(parser)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        metavar="F",
        type=output,
        help="a .fst, .vcd, .svg or .txt file (default: trace.fst)",
    )
    length = parser.add_mutually_exclusive_group().add_argument
    length("--frames", metavar="N", type=count, help="how long to record (default: 1)")
    length("--clocks", metavar="N", type=count, help="likewise: 8 to a cycle, 112 to a line")
    add(
        "--from-frame",
        metavar="K",
        type=offset,
        default=0,
        help="start here, or wait for the trigger from here",
    )
    add(
        "--trigger",
        metavar="WHEN",
        help="start at a label or hex address, write:ADDRESS, read:ADDRESS, key:KEY, interrupt, "
        "dma, q, q:rise or q:fall",
    )
    add(
        "--before",
        metavar="CLOCKS",
        type=offset,
        default=0,
        help="also record this much before the start",
    )
    add(
        "--timeout",
        metavar="FRAMES",
        type=count,
        help="how long to wait for the trigger (default: until 3600 after the last key)",
    )
    add(
        "--signals",
        metavar="LIST",
        help="presets (bus, video, keypad, sound, registers, ports) and patterns, with commas",
    )
    add("--list-signals", action="store_true", help="print every signal's name, and record nothing")
    add("--open", action="store_true", help="show the waveform in GTKWave or Surfer")


def main(arguments: argparse.Namespace) -> None:
    from studio2.hdl.facts import FRAME_CLOCKS, LINE_CLOCKS
    from studio2.sim.trace.bench import Bench, Setup
    from studio2.sim.trace.formats import WAVEFORMS, Trace, format_of
    from studio2.sim.trace.layout import check_viewer, open_viewer
    from studio2.sim.trace.triggers import Trigger
    from studio2.sim.trace.waves import can_write_fst
    from studio2.sim.trace.window import find_window

    path = arguments.output or Path("trace.fst" if can_write_fst() else "trace.vcd")
    is_waveform, is_diagram = path.suffix.lower() in WAVEFORMS, path.suffix.lower() == ".svg"
    frames, clocks = arguments.frames or 1, arguments.clocks
    if is_diagram and not (arguments.frames or clocks):
        clocks = LINE_CLOCKS
    length = arguments.before + (clocks or frames * FRAME_CLOCKS)
    format_of(path, length)
    if arguments.open and (not is_waveform or is_stream(path)):
        raise UsageError("--open shows a .fst or .vcd file; change -o, or leave it out")
    if arguments.open:
        check_viewer()

    roms, keys = (arguments.cartridge, arguments.system_rom), key_script(arguments.keys)
    bench = Bench(Setup.load(*roms, keys, arguments.layout, arguments.design, arguments.syntax))
    if arguments.list_signals:
        print(*bench.signals, sep="\n")
        return
    default = ["bus"] if is_diagram else bench.signals.presets
    signals = bench.signals.choose(
        default if arguments.signals is None else arguments.signals.split(",")
    )
    trigger = None if arguments.trigger is None else Trigger.parse(arguments.trigger, bench)
    with Outputs() as outputs:
        trace = Trace(outputs, path, length)
        window = find_window(
            bench,
            from_frame=arguments.from_frame,
            trigger=trigger,
            patience=arguments.timeout,
            before=arguments.before,
            frames=frames,
            clocks=clocks,
        )
        start = window.bench.moment
        interruption = trace.record(window, signals)
    if interruption:
        raise interruption
    say(f"Wrote {path}: {window.bench.clocks - window.start} clocks from {start}")
    if arguments.open:
        open_viewer(path)
