"""The clock and reset, and the ways to wait that the rest of the kit uses."""

import itertools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import convert, get_sim_time
from cocotb.triggers import Timer

from studio2.hdl.spec import CYCLE_CLOCKS, STUDIO2, STUDIO3, VISICOM

from .timing import STARTS_VARIABLE, moment, period

_RESET_CLOCKS = 2 * CYCLE_CLOCKS
_DRIVE, _SETTLED = 1, 3  # ns after a rising edge
#: A port that only this console has, or its video chip. Other designs get the Studio II's clock.
_CONSOLES = {"background_n": STUDIO3, "bckgnd_n": STUDIO3, "video2": VISICOM}

_CPU = dict.fromkeys(("clear_n", "wait_n", "int_n", "dma_in_n", "dma_out_n"), 1)
_CPU |= {"ef_n": 0b1111, "data_in": 0}
_CDP1864 = dict.fromkeys(("ce", "clrin_n", "mrd_n", "con_n"), 1)
_CDP1864 |= dict.fromkeys(("tpa", "tpb", "sc", "n0", "n2", "bus", "aoe", "inlace", "evs"), 0)
_CDP1864 |= dict.fromkeys(("rdata", "bdata", "gdata"), 0)
#: Inputs at rest. cocotb cannot tell a port from a wire, so only the first set that fits is used.
_RESTING = (
    {"rx": 1, "columns": 0, "buttons": 0},  # the board, whose `ce` is its own
    {"ce": 1, "clear": 0, "keys_a": 0, "keys_b": 0},
    {"ce": 1, "reset_n": 1, "tpa": 0, "tpb": 0, "sc": 0, "di": 0, "disp_on": 0, "disp_off": 0},
    _CDP1864,
    {"ce": 1, **_CPU},
    _CPU,
    {"ce": 1},
)


class Bench:
    """A design with its clock running. Make one with `await Bench.start(dut)`.

    Every wait ends just after a rising edge of `clk`, which is the time to change inputs.
    """

    def __init__(self, dut: Any) -> None:
        self.dut = dut
        self._steps = convert(1, "ns", to="step")
        consoles = (console for port, console in _CONSOLES.items() if hasattr(dut, port))
        self.spec = next(consoles, STUDIO2)
        self._period = period(self.spec)
        self._middle = self._period // 2 + 2  # when a clock's values are sampled
        self._zero = self._now() + self._period // 2 + _RESET_CLOCKS * self._period
        self._watchers: list[Callable[[], None]] = []

    @classmethod
    async def start(cls, dut: Any, **inputs: int) -> "Bench":
        """Resets the design, with `rst` or else `clear_n`, and returns as clock 0 begins.

        The inputs of the console and the chips rest unless they are given here.
        """
        fitting = (ports for ports in _RESTING if all(hasattr(dut, port) for port in ports))
        bench, values = cls(dut), next(fitting, {}) | inputs
        if hasattr(dut, "rst"):
            reset, values["rst"] = {"rst": 1}, 0
        else:
            reset = {"clear_n": 0, "wait_n": 1} if hasattr(dut, "clear_n") else {}
        if log := os.environ.get(STARTS_VARIABLE):
            with Path(log).open("a") as file:
                print(bench._zero, bench._period, file=file)

        bench.drive(**values | reset)
        high = (bench._period + 1) // 2  # an odd period still has its edges on whole nanoseconds
        clock = Clock(bench._port("clk"), bench._period, "ns", impl="gpi", period_high=high)
        clock.start(start_high=False)
        await bench._reach(0)
        bench.drive(**values)
        return bench

    @property
    def clock(self) -> int:
        """The number of the clock in progress."""
        return (self._now() - self._zero) // self._period

    def drive(self, **inputs: int) -> None:
        for name, value in inputs.items():
            self._port(name).value = value

    def read(self, name: str) -> int:
        """A port, or a signal such as "cpu.tpa". An X or a Z fails the test."""
        return self._value(name, self._port(name))

    async def run(self, clocks: int, **inputs: int) -> None:
        """Drives these inputs, and lets so many clocks end."""
        self.drive(**inputs)
        await self._reach(self.clock + clocks)

    async def tick(self, *outputs: str, **inputs: int) -> dict[str, int]:
        """Runs one clock, and returns those outputs as they were during it."""
        self.drive(**inputs)
        await self._reach(self.clock, self._middle)
        values = {name: self.read(name) for name in outputs}
        await self.run(1)
        return values

    async def until(self, condition: Callable[[], object], *, clocks: int) -> None:
        """Runs until `condition()` is true. If it is not within so many clocks, the test fails."""
        start = self.clock
        while not condition():
            if self.clock - start >= clocks:
                raise self._failure(f"what was awaited did not happen in {clocks} clocks")
            await self.run(1)

    def _value(self, name: str, port: Any) -> int:
        value = port.value
        try:
            return int(str(value), 2)
        except ValueError:
            raise self._failure(f"{name} is {value}") from None

    def _now(self) -> int:
        """In nanoseconds. cocotb's own conversion is slow."""
        return int(get_sim_time("step")) // self._steps

    def _failure(self, text: str) -> AssertionError:
        return AssertionError(f"{moment(self.clock)}: {text}")

    def _port(self, path: str) -> Any:
        handle = self.dut
        for name in path.split("."):
            if (handle := getattr(handle, name, None)) is None:
                raise AttributeError(f"{self.dut._name} has no {path}; check the name, and --top")
        return handle

    def _either(self, *names: str) -> str:
        """A pin that the consoles and the chips name differently. The first is the consoles'."""
        return next((name for name in names if hasattr(self.dut, name)), names[0])

    async def _reach(self, clock: int, offset: int = _DRIVE) -> None:
        delay = self._zero + clock * self._period + offset - self._now()
        if delay > 0:
            await Timer(delay, "ns")

    def _each_clock(self, watcher: Callable[[], None]) -> None:
        """Calls it in the middle of every clock, when inputs and outputs have settled."""

        async def watch() -> None:
            for clock in itertools.count(self.clock):
                await self._reach(clock, self._middle)
                for each in self._watchers:
                    each()

        if not self._watchers:
            cocotb.start_soon(watch())
        self._watchers.append(watcher)

    def _each_change(
        self, name: str, watcher: Callable[[int, int], None], *, glitches: bool = False
    ) -> None:
        """Gives it the clock and the value, at first and for each change that lasts.

        A watcher that can bear `glitches` is told at once, which takes half the time.
        """

        async def watch() -> None:
            port, last = self._port(name), None
            while True:
                if last is None or not glitches:
                    await self._reach(self.clock, _SETTLED)
                if last != (last := self._value(name, port)):
                    watcher(self.clock, last)
                await port.value_change

        cocotb.start_soon(watch())
