"""The PAL Studio III, sold as the Soundic Victory, Hanimex MPT-02 and others: wiring only."""

from amaranth.hdl import Cat, Module, Value
from amaranth.lib.wiring import Out

from ..chips.cdp1864 import CDP1864
from ..spec import STUDIO3
from .chassis import Chassis
from .colour_map import ColourMemoryMap


class Studio3(Chassis):
    """The whole console, with a cartridge in its slot. Its oscillator has 1,750,000 Hz.

    It takes what `Console` takes, or a `system_rom` of 4 KB, whose last kilobyte is at 0C00.
    """

    red: Out(1)  #: The colour of a dot or of the background; low during blanking.
    blue: Out(1)
    green: Out(1)
    background_n: Out(1)  #: Low while the colour is the background's, which is to be dimmer.
    sync_n: Out(1)  #: Composite sync.
    speaker: Out(1)

    machine_spec, _memory_map, _video_chip = STUDIO3, ColourMemoryMap, CDP1864

    def _connect_picture_and_sound(self, m: Module, bus: Value) -> None:
        cpu, display, memory = self._cpu, self._display, self._memory
        assert isinstance(memory, ColourMemoryMap)
        m.d.comb += [
            # INLACE and EVS are low.
            cpu.clear_n.eq(display.clrout_n),
            cpu.ef_n[0].eq(display.ef_n),
            display.clrin_n.eq(~self.clear),
            display.mrd_n.eq(cpu.mrd_n),
            display.n0.eq(cpu.n[0]),
            display.n2.eq(cpu.n[2]),
            display.bus.eq(bus),
            display.con_n.eq(~memory.colour_write),
            Cat(display.rdata, display.bdata, display.gdata).eq(memory.colour),
            display.aoe.eq(cpu.q),
            self.red.eq(display.red),
            self.blue.eq(display.blue),
            self.green.eq(display.green),
            self.background_n.eq(display.bckgnd_n),
            self.sync_n.eq(display.csync_n),
            self.speaker.eq(display.aud),
        ]
