"""A window as text: a line for each instruction, interrupt and DMA burst."""

from pathlib import Path

from studio2.hdl.facts import CYCLE_CLOCKS

from .bench import Bench
from .probe import Event
from .signals import Signal
from .window import Window

_FETCH, _DMA = Event.FETCH.value, Event.DMA.value
_STARTS = _FETCH | _DMA | Event.INTERRUPT.value
_HEADING = (
    f"{'frame':>6} line {'clock':>11}  addr  {'bytes':8}  {'label':22}  {'instruction':24}"
    "  cycles  D  DF X P IE Q  changed\n"
)


def write_log(window: Window, signals: list[Signal], path: Path) -> None:
    """The registers are as each step leaves them. Steps that the window cuts are left out."""
    bench = window.bench
    bench.shared.stop_anywhere = _STARTS
    r = bench.probe.find("cpu r")
    d, df, x, p, ie, q = (
        bench.probe.find(f"cpu {name}") for name in ("d", "df", "x", "p", "ie", "q")
    )
    in_rom: dict[int, str] = {}

    def begin(events: int) -> tuple[str, int, list[int], int]:
        address, clock = bench.shared.fetched, bench.clocks
        if not events & _FETCH:
            what = f"{'':40}{'(DMA)' if events & _DMA else '(interrupt)':24}"
        elif not (what := in_rom.get(address, "")):
            what = _describe(bench, address)
            if bench.is_fixed(address):
                in_rom[address] = what
        return f"{bench.frame:6} {bench.word('line'):4} {clock:11}  {what}", clock, r[:], p[0]

    with path.open("w", encoding="utf-8") as file:
        file.write(_HEADING)
        step = begin(bench.shared.seen) if bench.shared.seen & _STARTS else None
        for events in window.steps():
            if not events & _STARTS:
                continue
            if step:
                text, clock, before, counter = step
                after = r[:]
                before[counter] = after[counter]
                pairs = enumerate(zip(before, after, strict=True)) if before != after else ()
                changed = "".join(f" R{n:X}={new:04X}" for n, (old, new) in pairs if old != new)
                cycles = (bench.clocks - clock) // CYCLE_CLOCKS
                flags = f"{d[0]:02X} {df[0]}  {x[0]:X} {p[0]:X} {ie[0]}  {q[0]}"
                file.write(f"{text}  {cycles:6}  {flags} {changed}".rstrip() + "\n")
            step = begin(events)


def _describe(bench: Bench, address: int) -> str:
    instruction, label = bench.describe(address)
    code = bench.instruction(address).code.hex(" ").upper()
    return f"{address:04X}  {code:8}  {label:22}  {instruction:24}"
