"""A window as text: a line for each instruction, interrupt and DMA burst, as it crossed the bus."""

import functools
from operator import itemgetter
from typing import IO, NamedTuple

from ..engine.probe import Event, code_bytes
from .bench import crossed
from .signals import Signal
from .window import Window

_FETCH, _DMA = Event.FETCH.value, Event.DMA.value
_STARTS = _FETCH | _DMA | Event.INTERRUPT.value
_HEADING = (
    f"{'frame':>6} line {'clock':>11}  addr  {'bytes':8}  {'label':22}  {'instruction':24}"
    "  cycles  D  DF X P IE Q  changed\n"
)
_REMEMBERED = 1 << 15  # descriptions


class _Step(NamedTuple):
    """How things stood as it began."""

    time: str
    events: int
    address: int
    cycles: int
    r: list[int]
    p: int


def write_log(window: Window, signals: list[Signal], file: IO[bytes]) -> None:
    """The registers are as each step leaves them. Steps that the window cuts are left out."""
    bench = window.bench
    probe, shared, design = bench.probe, bench.shared, bench.design
    shared.stop_anywhere = _STARTS
    names = (*(f"r{number:x}" for number in range(16)), "d", "df", "x", "p", "ie", "q")
    registers = itemgetter(*(design.signals[design.cpu + name].offset for name in names))
    words = memoryview(probe.words).cast("B").cast("I")

    @functools.lru_cache(_REMEMBERED)
    def describe(address: int, code: int) -> str:
        instruction = crossed(address, code_bytes(code))
        text, label = bench.describe(address, instruction)
        shown = (instruction.code if instruction else code_bytes(code)).hex(" ").upper()
        return f"{address:04X}  {shown:8}  {label:22}  {text:24}"

    def begin(events: int) -> tuple[_Step, str]:
        probe.observe(only_presets=True)
        *r, d, df, x, p, ie, q = registers(words)
        line = words[design.line.offset] if design.line else "-"
        time = f"{shared.frame:6} {line:>4} {bench.clocks:11}"
        flags = f"{d:02X} {df}  {x:X} {p:X} {ie}  {q}"
        return _Step(time, events, shared.fetched, shared.cycles, r, p), flags

    def finish(step: _Step, after: _Step, flags: str) -> str:
        if step.events & _FETCH:
            what = describe(step.address, shared.finished)
        else:
            what = f"{'':40}{'(DMA)' if step.events & _DMA else '(interrupt)':24}"
        step.r[step.p] = after.r[step.p]
        pairs = enumerate(zip(step.r, after.r, strict=True)) if step.r != after.r else ()
        changed = "".join(f" R{n:X}={new:04X}" for n, (old, new) in pairs if old != new)
        cycles = (after.cycles - step.cycles) % (1 << 32)
        return f"{step.time}  {what}  {cycles:6}  {flags} {changed}".rstrip() + "\n"

    file.write(_HEADING.encode())
    step = begin(shared.seen)[0] if shared.seen & _STARTS else None
    for events in window.steps():
        if events & _STARTS:
            after, flags = begin(events)
            if step:
                file.write(finish(step, after, flags).encode())
            step = after
