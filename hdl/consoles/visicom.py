"""Toshiba's Visicom COM-100: a Studio II with another memory map, and a second plane of dots."""

from amaranth.hdl import Module, Mux, Signal, Value
from amaranth.lib.wiring import Out

from ..chips.timing import StateCode
from ..spec import VISICOM
from .plane_map import PlaneMemoryMap
from .studio2 import Console


class Visicom(Console):
    """The pitch of its beeper is unknown, so that is the Studio II's."""

    video2: Out(1)  #: The second plane, in step with `video`. The two choose among four colours.

    machine_spec, _memory_map = VISICOM, PlaneMemoryMap

    def _connect_picture_and_sound(self, m: Module, bus: Value) -> None:
        super()._connect_picture_and_sound(m, bus)
        cpu, memory = self._cpu, self._memory
        assert isinstance(memory, PlaneMemoryMap)
        shifter = Signal(8)
        m.d.sync += shifter.eq(Mux(cpu.tpb & (cpu.sc == StateCode.DMA), memory.plane, shifter << 1))
        m.d.comb += self.video2.eq(shifter[7])
