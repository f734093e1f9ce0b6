"""The clock, and drivers and monitors that any bench can use. They touch ports only."""

from types import MappingProxyType

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import FallingEdge, Timer

PERIOD = 568  # ns, as in the console


class Bench:
    """Drives inputs just after a rising edge, and reads outputs just before the next."""

    def __init__(self, dut):
        self.dut = dut
        self._start = 0

    @classmethod
    async def start(cls, dut, **inputs):
        """Resets the design, and returns at the beginning of clock 0."""
        bench = cls(dut)
        bench.drive(rst=1, ce=1, **inputs)
        Clock(dut.clk, PERIOD, "ns", impl="gpi").start(start_high=False)
        await Timer(PERIOD, "ns")
        await FallingEdge(dut.clk)
        await Timer(PERIOD // 2 + 1, "ns")
        bench.drive(rst=0)
        bench._start = get_sim_time("ns") - 1
        return bench

    @classmethod
    async def play(cls, dut, vectors):
        """Drives `Vectors` and checks every output, X included, in every clock."""
        inputs, outputs = vectors.input_pins, vectors.output_pins
        held = dict.fromkeys(inputs.widths.keys() - {"rst", "ce"}, 0)
        bench = await cls.start(dut, **held)
        for clock, word in enumerate(vectors.inputs):
            changes = dict(inputs.unpack(word).items() - held.items())
            held |= changes
            vectors.check(clock, outputs.pack(**await bench.tick(outputs.widths, **changes)))

    @property
    def clock(self):
        """The number of the clock in progress."""
        return int((get_sim_time("ns") - self._start) // PERIOD)

    def drive(self, **inputs):
        for name, value in inputs.items():
            self.dut[name].value = value

    def read(self, name):
        """An output. X or Z is a failure."""
        value = self.dut[name].value
        assert value.is_resolvable, f"{name} is {value} in clock {self.clock}"
        return int(value)

    async def run(self, clocks, **inputs):
        self.drive(**inputs)
        await Timer(clocks * PERIOD, "ns")

    async def tick(self, outputs=(), **inputs):
        """Runs one clock, and returns the named outputs as they were during it."""
        self.drive(**inputs)
        await Timer(PERIOD // 2, "ns")
        values = {name: self.read(name) for name in outputs}
        await Timer(PERIOD // 2, "ns")
        return values

    def record(self, name):
        """Starts a `Recording` of an output."""
        recording = Recording()

        async def watch():
            while True:
                await Timer(2, "ns")  # let glitches and the driver's changes settle
                recording.note(self.clock, self.read(name))
                await self.dut[name].value_change

        cocotb.start_soon(watch())
        return recording


class Bus:
    """Runs memory cycles with the 1802's timing."""

    IDLE = MappingProxyType({"ma": 0, "tpa": 0, "mrd_n": 1, "mwr_n": 1, "data_in": 0})

    def __init__(self, bench):
        self._bench = bench

    async def read(self, address):
        await self._send_address(address, mrd_n=0)
        await self._bench.run(4, ma=address & 0xFF)
        seen = await self._bench.tick(["data_out"])
        self._bench.drive(mrd_n=1)
        return seen["data_out"]

    async def write(self, address, byte):
        await self._send_address(address, data_in=byte)
        await self._bench.run(2, ma=address & 0xFF)
        await self._bench.run(2, mwr_n=0)
        await self._bench.run(1, mwr_n=1)

    async def _send_address(self, address, **from_clock_2):
        await self._bench.run(1, ma=address >> 8)
        await self._bench.run(1, tpa=1)
        await self._bench.run(1, tpa=0, **from_clock_2)


class Recording:
    """A pin's history, as (clock, new value) pairs."""

    def __init__(self):
        self.changes = []

    def note(self, clock, value):
        if not self.changes or self.changes[-1][1] != value:
            self.changes.append((clock, value))

    def spans(self, level):
        """The finished stretches at `level`, as ranges of clocks."""
        pairs = zip(self.changes, self.changes[1:], strict=False)
        return [range(start, end) for (start, value), (end, _) in pairs if value == level]
