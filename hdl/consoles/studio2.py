"""The Studio II's circuit board (service manual, figure 10): wiring, and nothing else."""

from amaranth.hdl import Module, Value
from amaranth.lib.wiring import Out

from ..chips.cdp1861 import CDP1861
from ..spec import STUDIO2
from .beeper import Beeper
from .chassis import Chassis
from .memory_map import MemoryMap


class Console(Chassis):
    """The whole console, with a cartridge in its slot.

    `system_rom` is 1 KB or 2 KB for address 0000. `cartridge` maps page numbers to 256 bytes
    each; leave it out for an empty slot. Inputs must be synchronous to the clock.
    """

    video: Out(1)  #: High is white.
    sync_n: Out(1)  #: Composite sync.
    speaker: Out(1)

    machine_spec, _memory_map, _video_chip = STUDIO2, MemoryMap, CDP1861

    def _connect_picture_and_sound(self, m: Module, bus: Value) -> None:
        cpu, display = self._cpu, self._display
        m.submodules.beeper = beeper = Beeper()
        m.d.comb += [
            cpu.clear_n.eq(display.clear_n),
            cpu.ef_n[0].eq(display.efx_n),
            display.reset_n.eq(~self.clear),
            display.disp_on.eq(cpu.n[0]),
            display.di.eq(bus),
            beeper.q.eq(cpu.q),
            self.video.eq(display.video),
            self.sync_n.eq(display.comp_sync_n),
            self.speaker.eq(beeper.speaker),
        ]
