"""Where a program's cycles go, and how many of them it spends only waiting."""

from collections import Counter
from collections.abc import Iterator
from operator import itemgetter

from studio2.files.signals import deferred_signals

from ..engine.ports import REGISTERS, Event
from ..trace.probed_simulation import ProbedSimulation
from ..trace.triggers import arm

MAX_FRAMES = 3600

_FETCH, _WRITE, _DMA = Event.FETCH.value, Event.WRITE.value, Event.DMA.value
_INTERRUPT = Event.INTERRUPT.value
_IDL, _IN_INTERRUPT = 0x00, (1, 0)  # an opcode; and P and IE
_BLOCK = 32  # bytes that are taken together where there is no label
_MAX_ROWS, _STRIP = 20, 60


class _IdleCounter:
    """Finds the time in which a program only waits, from its instructions and writes.

    It waits in IDL, and between two moments at which its registers and all that it has written are
    the same: from there it could only go round again, until an interrupt or a flag.
    """

    def __init__(self) -> None:
        self._time = self._counted_to = 0  # in cycles, without DMA
        self._visits: dict[object, int] = {}  # the time at which it was last in each state
        self._written: dict[int, int] = {}
        self._memory = 0  # a sum of those

    def spend(self, cycles: int, *, is_idle: bool) -> int:
        """This and `fetch` return the cycles that turn out to have been waiting."""
        self._time += cycles
        return self._count(self._time - cycles) if is_idle else 0

    def write(self, address: int, byte: int) -> None:
        mark = hash((address, byte))
        self._memory += mark - self._written.get(address, 0)
        self._written[address] = mark

    def fetch(self, *registers: object) -> int:
        state = registers, self._memory
        before, self._visits[state] = self._visits.get(state), self._time
        return 0 if before is None else self._count(before)

    def reset(self) -> None:
        self._visits.clear()

    def _count(self, since: int) -> int:
        start, self._counted_to = max(since, self._counted_to), self._time
        return self._time - start


class Profile:
    """Runs the bench for so many whole frames, through any breakpoints."""

    def __init__(self, simulation: ProbedSimulation, frames: int, *, in_bytecode: bool) -> None:
        if simulation.timeline.now.clock:
            simulation.seek_frame(simulation.frame + 1)
        self._simulation, self._in_bytecode, self._first = simulation, in_bytecode, simulation.frame
        self._cycles = Counter[int | str]()  # by address, or the kind of cycle
        self._waits = Counter[int]()  # cycles, by frame
        self._lengths: list[int] = []  # of the frames, in cycles
        self._count: int = 0  # the probe's, which wraps round
        arm(simulation, [], _FETCH | _WRITE | _DMA | _INTERRUPT)
        with deferred_signals() as interrupts:
            self._run(frames, interrupts)

    def _run(self, frames: int, interrupts: list[int]) -> None:
        simulation, shared, design = (
            self._simulation,
            self._simulation.shared,
            self._simulation.compiled,
        )
        # DMA moves R0, and a program that uses it as its counter shows that in the address.
        places = {name: design.signals[design.cpu + name].offset for name in REGISTERS[1:]}
        registers, mode = itemgetter(*places.values()), itemgetter(places["p"], places["ie"])
        words, waiting = memoryview(simulation.probe.words).cast("B").cast("I"), _IdleCounter()
        doing: int | str = self._place()
        since = frame_start = self._cycles_begun()
        is_own = (simulation.register("p"), simulation.register("ie")) != _IN_INTERRUPT
        while len(self._lengths) < frames and not interrupts:
            frame, seen, now = simulation.frame, simulation.advance(), self._cycles_begun()
            self._cycles[doing] += now - since
            if is_own and isinstance(doing, int):
                is_idle = bool(shared.finished) and shared.finished & 0xFF == _IDL
                self._waits[frame] += waiting.spend(now - since, is_idle=is_idle)
            since = now
            if simulation.frame != frame:
                self._lengths.append(now - frame_start)
                frame_start = now
                waiting.reset()
            if seen & _WRITE:
                waiting.write(shared.address, simulation.probe.bus_byte() or 0)
            elif seen & _FETCH:
                doing = self._place()
                simulation.probe.observe(only_presets=True)
                if is_own := mode(words) != _IN_INTERRUPT:
                    self._waits[simulation.frame] += waiting.fetch(shared.fetched, registers(words))
            elif seen & (_DMA | _INTERRUPT):
                doing = "(DMA)" if seen & _DMA else "(interrupt cycle)"

    def _cycles_begun(self) -> int:
        """Before the coming clock. Wait states or a clock enable make some cycles longer."""
        shared = self._simulation.shared
        self._count += int(shared.cycles - self._count) % (1 << 32)
        return self._count - bool(shared.seen & Event.CYCLE)

    def _place(self) -> int:
        bytecode = self._simulation.interpreter.current_address() if self._in_bytecode else None
        return int(self._simulation.shared.fetched) if bytecode is None else bytecode

    def lines(self) -> Iterator[str]:
        frames, total, routines = len(self._lengths), self._cycles.total(), Counter[str]()
        if not frames:
            return
        if not total:
            yield "no machine cycle began; the CPU is held, or has no clock"
            return
        for place, cycles in self._cycles.items():
            routines[self._routine(place)] += cycles
        rows = [row for row in routines.most_common(_MAX_ROWS) if row[1]]
        rest = total - sum(cycles for _, cycles in rows)

        def row(name: str, cycles: float) -> str:
            return f"{cycles / frames:14.1f}  {cycles / total:6.1%}  {name}"

        yield f"frames {self._first} to {self._first + frames - 1}"
        yield "cycles a frame   share  routine"
        yield from (row(*each) for each in rows + [("(all others)", rest)] * bool(rest))
        yield row("in all", total)
        left = [self._waits[self._first + number] for number in range(frames)]
        yield row("left over: spent only in waiting", sum(left))
        busiest = self._first + left.index(min(left))
        yield f"the least left is {min(left)} cycles, in frame {busiest}"
        yield "tenths of each frame that are left, or . for none:"
        tenths = zip(left, self._lengths, strict=True)
        strip = "".join(
            str(min(9, 10 * wait // length)) if wait else "." for wait, length in tenths
        )
        for start in range(0, frames, _STRIP):
            yield f"{self._first + start:7}  {strip[start : start + _STRIP]}"

    def _routine(self, place: int | str) -> str:
        if isinstance(place, str):
            return place
        block = place - place % _BLOCK
        label = self._simulation.symbols.enclosing_label(place).partition(".")[0]
        return label or f"{block:04X}-{block + _BLOCK - 1:04X}"
