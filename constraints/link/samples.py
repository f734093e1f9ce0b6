"""Turns the logic analyser's words into the signals' values in every clock."""

import itertools
from collections.abc import Iterable, Mapping

from studio2.hdl.board.analyser.sample_format import CLOCK_TABLES, EVERY_CYCLE
from studio2.hdl.board.link.protocol import SAMPLE_WORDS
from studio2.hdl.spec import CYCLE_CLOCKS

from ..errors import BoardError

#: Values, by the names that a trace gives them.
Sample = dict[str, int]

_BYTES = 2 * SAMPLE_WORDS
_REGISTERS = [f"cpu.r{number:x}" for number in range(16)]
_HELPERS = ("odd_frame", "addressed", "visited", "visited_value", "written_back")
_WIRED = ("cpu.sc", "keypads.strobe")  # which a Studio III's samples leave out
_LAST_CLOCK = CYCLE_CLOCKS - 1
_CYCLE_SIGNALS = ("cpu.address", "addressed", "visited", "visited_value", "written_back")
_RESET_SIGNALS = ("cpu.x", "cpu.p", "line", "display.raster.cycle")
_KEYS = ("keys_a", "keys_b")


def signals(console: str = "studio2") -> list[str]:
    names = itertools.chain(["frame"], CLOCK_TABLES[console], _WIRED, *EVERY_CYCLE, _REGISTERS)
    return [name for name in dict.fromkeys(names) if name not in _HELPERS]


class CpuStopped(BoardError):
    """The recording has too few machine cycles."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"the board's CPU is not running: {cause}")
        self.cause = cause


def decode(data: bytes, last_frame: int, console: str = "studio2") -> list[Sample]:
    """`data` has the newest sample first. The result has it last, and starts with a cycle.

    A sample lacks any signal that the recording cannot tell in that clock, as when CLEAR cuts a
    machine cycle short before the signal's turn.
    """
    words = [int.from_bytes(data[at : at + _BYTES], "little") for at in range(0, len(data), _BYTES)]
    clocks, names = [], signals(console)
    for word in words:
        clock = _unpack(word, CLOCK_TABLES[console])
        clock.setdefault("cpu.sc", clock["cpu.state"] & 0b11)
        clock.setdefault("keypads.strobe", clock["cpu.n"] >> 1 & clock["cpu.tpb"])
        last_frame -= clock["odd_frame"] != last_frame & 1
        clock |= _unpack(word >> 16 * (SAMPLE_WORDS - 1), EVERY_CYCLE[clock["cpu.clock"]])
        clocks.append(clock | {"frame": last_frame})
    samples = list(itertools.dropwhile(lambda clock: clock["cpu.clock"], reversed(clocks)))
    _fill_gaps(samples)
    if not set(names) <= set().union(*samples):
        if any(clock["clear"] for clock in clocks):
            raise CpuStopped("CLEAR is down; let go of it, or check its wiring")
        raise CpuStopped("its machine cycles have stopped; program the board again")
    return [{name: sample[name] for name in names if name in sample} for sample in samples]


def _unpack(word: int, table: Mapping[str, int]) -> Sample:
    values = {}
    for name, width in table.items():
        values[name], word = word & (1 << width) - 1, word >> width
    return values


def _fill_gaps(samples: list[Sample]) -> None:
    """Carries each value forwards and backwards, as far as a clock edge that may change it."""
    edges = list(itertools.pairwise(samples))
    in_reset = [0, *(sample["clear"] for sample in samples)]
    changes = [
        _may_change(*edge, bool(reset)) for edge, reset in zip(edges, in_reset, strict=False)
    ]

    def spread(names: Iterable[str]) -> None:
        for name in names:
            steady = [e for e, changed in zip(edges, changes, strict=True) if name not in changed]
            for source, target in [*steady, *(edge[::-1] for edge in reversed(steady))]:
                if name in source:
                    target.setdefault(name, source[name])

    spread(name for table in EVERY_CYCLE for name in table)
    for sample in samples:
        if "visited_value" in sample:
            sample[_REGISTERS[sample["visited"]]] = sample["visited_value"]
        if "addressed" in sample:
            sample[_REGISTERS[sample["addressed"]]] = sample["cpu.address"]
    for (before, after), changed in zip(edges, changes, strict=True):
        if before["cpu.clock"] == _LAST_CLOCK and not before["clear"]:
            changed.add(register := _REGISTERS[before["addressed"]])
            after[register] = before["written_back"]
    spread(_REGISTERS)


def _may_change(before: Sample, after: Sample, in_reset: bool) -> set[str]:
    """The signals, of those taken once a cycle, that the edge between two clocks may change."""
    names: set[str] = set()
    if before["clear"]:  # which leaves D, DF, T and R0 to RF alone
        names |= {*_CYCLE_SIGNALS, *_KEYS, *(() if in_reset else _RESET_SIGNALS)}
    elif before["cpu.clock"] == _LAST_CLOCK:
        names |= {*_CYCLE_SIGNALS, *_KEYS, *_RESET_SIGNALS, "cpu.d", "cpu.df"}
    elif not after["cpu.clock"]:  # the first of the nine clocks that initialise the CPU
        names |= {*_CYCLE_SIGNALS, "cpu.r0"}
    if after["cpu.tpa"] and before["cpu.sc"] & 1:  # MARK, or an interrupt
        names.add("cpu.t")
    if before["keypads.strobe"]:
        names.add("keypads.selected")
    return names
