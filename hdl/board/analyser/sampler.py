"""The logic analyser's probes: a sample of each of the console's clocks, and the events in it."""

from collections.abc import Mapping

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from ...chips.timing import StateCode
from ...spec import CYCLE_CLOCKS
from ..link.protocol import SAMPLE_WORDS, TriggerEvent
from .sample_format import EVERY_CLOCK, EVERY_CYCLE

_ACCESS_CLOCK = 6  # the byte is on the bus, and a write has reached the RAM


class Sampler(wiring.Component):
    """`taps` is `BoardConsole.taps()`. The outputs describe the clock that `ce` ends."""

    ce: In(1)  #: The console's clock enable.
    odd_frame: In(1)
    anywhere: In(1)  #: Any address or key will do.
    place: In(16)  #: Otherwise this address, or the key with this number.
    rearm: In(1)  #: Those two have changed, so a key that is down now has not just been pressed.
    sample: Out(16 * SAMPLE_WORDS)
    events: Out(len(TriggerEvent))

    def __init__(
        self, taps: Mapping[str, Value], every_clock: Mapping[str, int] = EVERY_CLOCK
    ) -> None:
        self._taps, self._every_clock = taps, every_clock
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        taps = {**self._taps, **self._shadow_registers(m), "odd_frame": self.odd_frame}

        def word(table: Mapping[str, int]) -> Value:
            for name, width in table.items():
                if len(taps[name]) != width:
                    raise ValueError(
                        f"{name} has {len(taps[name])} bits, not as in sample_format.py"
                    )
            return Value.cast(Cat(taps[name] for name in table))

        # The console holds still long before `ce`, so a register costs nothing but helps timing.
        slow = Signal(16)
        with m.Switch(taps["cpu.clock"]):
            for clock, table in enumerate(EVERY_CYCLE):
                with m.Case(clock):
                    m.d.sync += slow.eq(word(table))
        m.d.comb += [self.sample[:-16].eq(word(self._every_clock)), self.sample[-16:].eq(slow)]
        self._detect_events(m)
        return m

    def _shadow_registers(self, m: Module) -> dict[str, Value]:
        """The CPU's scratch pad has no port to spare, so this keeps a copy."""
        taps, visited = self._taps, Signal(4)
        copy: Memory = Memory(shape=16, depth=16, init=[])
        m.submodules.registers = copy
        write, read = copy.write_port(), copy.read_port()
        m.d.comb += [
            write.addr.eq(taps["addressed"]),
            write.data.eq(taps["written_back"]),
            write.en.eq(taps["written"] & self.ce),
            read.addr.eq(visited),
        ]
        with m.If(self.ce & (taps["cpu.clock"] == CYCLE_CLOCKS - 1)):
            m.d.sync += visited.eq(visited + 1)
        return {"visited": visited, "visited_value": read.data}

    def _detect_events(self, m: Module) -> None:
        taps = self._taps
        sc, q = taps["cpu.sc"], taps["cpu.q"]
        keys = Cat(taps["keys_a"], taps["keys_b"], taps["clear"])
        here, key_down = Signal(), Signal()
        m.d.sync += here.eq(self.anywhere | (taps["cpu.address"] == self.place))
        m.d.sync += key_down.eq(Mux(self.anywhere, keys.any(), keys.bit_select(self.place[:5], 1)))

        was_dma, was_q, was_down = Signal(), Signal(), Signal()
        with m.If(self.ce):
            m.d.sync += [was_dma.eq(sc == StateCode.DMA), was_q.eq(q), was_down.eq(key_down)]
        with m.If(self.rearm):
            m.d.sync += was_down.eq(1)

        begins, accesses = taps["cpu.clock"] == 0, here & (taps["cpu.clock"] == _ACCESS_CLOCK)
        events = {
            TriggerEvent.FETCH: begins & here & (sc == StateCode.FETCH),
            TriggerEvent.READ: accesses & ~taps["cpu.mrd_n"] & (sc == StateCode.EXECUTE),
            TriggerEvent.WRITE: accesses & ~taps["cpu.mwr_n"],
            TriggerEvent.INTERRUPT: begins & (sc == StateCode.INTERRUPT),
            TriggerEvent.DMA: (sc == StateCode.DMA) & ~was_dma,
            TriggerEvent.Q_RISE: q & ~was_q,
            TriggerEvent.Q_FALL: ~q & was_q,
            TriggerEvent.KEY: key_down & ~was_down,
        }
        m.d.comb += self.events.eq(Cat(events[event] for event in TriggerEvent))
