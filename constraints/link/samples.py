"""Turns the logic analyser's words into every signal's value in every clock."""

import itertools
from collections.abc import Iterator, Mapping

from studio2.hdl.board.analyser.sample_format import CHANGES_IN_MID_CYCLE, CLOCK_TABLES, EVERY_CYCLE
from studio2.hdl.board.link.protocol import SAMPLE_WORDS
from studio2.hdl.spec import CYCLE_CLOCKS

from ..errors import BoardError

#: Values, by the names that a trace gives them.
Sample = dict[str, int]

_BYTES = 2 * SAMPLE_WORDS
_REGISTERS = [f"cpu.r{number:x}" for number in range(16)]
_HELPERS = ("odd_frame", "addressed", "visited", "visited_value", "written_back")
_WIRED = ("cpu.sc", "keypads.strobe")  # which a Studio III's samples leave out


def signals(console: str = "studio2") -> list[str]:
    names = itertools.chain(["frame"], CLOCK_TABLES[console], _WIRED, *EVERY_CYCLE, _REGISTERS)
    return [name for name in dict.fromkeys(names) if name not in _HELPERS]


class CpuStopped(BoardError):
    """The recording has too few machine cycles."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"the board's CPU is not running: {cause}")
        self.cause = cause


def decode(data: bytes, last_frame: int, console: str = "studio2") -> list[Sample]:
    """`data` has the newest sample first. The result has it last, and starts with a cycle."""
    words = [int.from_bytes(data[at : at + _BYTES], "little") for at in range(0, len(data), _BYTES)]
    clocks, names = [], signals(console)
    for word in words:
        clock = _unpack(word, CLOCK_TABLES[console])
        clock.setdefault("cpu.sc", clock["cpu.state"] & 0b11)
        clock.setdefault("keypads.strobe", clock["cpu.n"] >> 1 & clock["cpu.tpb"])
        last_frame -= clock["odd_frame"] != last_frame & 1
        clock |= _unpack(word >> 16 * (SAMPLE_WORDS - 1), EVERY_CYCLE[clock["cpu.clock"]])
        clocks.append(clock | {"frame": last_frame})
    whole = list(itertools.dropwhile(lambda clock: clock["cpu.clock"], reversed(clocks)))

    # A value holds until the next is seen, and the first one seen has held from the start.
    samples, known, first = [], Sample(), Sample()
    for news in _known_values(whole):
        first = news | first
        known = known | news
        samples.append(known)
    if not set(names) <= set(first):
        if any(clock["clear"] for clock in clocks):
            raise CpuStopped("CLEAR is down; let go of it, or check its wiring")
        raise CpuStopped("its machine cycles have stopped; program the board again")
    return [{name: sample.get(name, first[name]) for name in names} for sample in samples]


def _unpack(word: int, table: Mapping[str, int]) -> Sample:
    values = {}
    for name, width in table.items():
        values[name], word = word & (1 << width) - 1, word >> width
    return values


def _cycles(clocks: list[Sample]) -> Iterator[list[Sample]]:
    """A reset holds the CPU in clock 0, so its clocks count with the cycle that follows it."""
    counts = [clock["cpu.clock"] for clock in clocks]
    starts = [at for at, count in enumerate(counts) if not count and (not at or counts[at - 1])]
    for start, end in itertools.pairwise([*starts, len(clocks)]):
        yield clocks[start:end]


def _known_values(clocks: list[Sample]) -> Iterator[Sample]:
    """All that the recording tells of each clock."""
    written: Sample = {}
    for cycle in _cycles(clocks):
        steady = written | {name: value for clock in cycle for name, value in clock.items()}
        for name in CHANGES_IN_MID_CYCLE:
            steady.pop(name, None)
        registers, written = {}, {}
        if "written_back" in steady:  # the cycle was not cut short
            addressed = _REGISTERS[steady["addressed"]]
            registers[_REGISTERS[steady["visited"]]] = steady["visited_value"]
            registers[addressed] = steady["cpu.address"]
            written[addressed] = steady["written_back"]
        for number, clock in enumerate(cycle):
            is_reset = number < len(cycle) - CYCLE_CLOCKS
            yield steady | clock | ({} if is_reset else registers)
