"""Lattice iCE40. The PLL's limits are those of the family's data sheet and FPGA-TN-02052."""

from bisect import bisect
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from amaranth.hdl import ClockSignal, Const, Instance, Module, Signal, Value

from studio2.hdl.board.single_port import SinglePortMemory

from .family import Family, input_buffer, nearest_pll

_DETECTOR_HZ, _VCO_HZ = (10e6, 133e6), (533e6, 1066e6)
_FILTER_STEPS_HZ = (0, 17e6, 26e6, 44e6, 66e6, 101e6)
_VCO_SHIFT = 5  # no other power of two takes the VCO's range to the pixel clock
# The UP5K's one PLL takes over the input of this pin, which so can reach it in no other way.
_PLL_PADS = {("iCE40UP5K", "SG48"): "35", ("iCE40UP5K", "UWG30"): "B3"}


class _ICE40PLL(NamedTuple):
    detector_hz: Fraction
    divisor: int
    multiplier: int
    pad: str | None

    @property
    def pixel_hz(self) -> Fraction:
        return self.detector_hz * self.multiplier / (1 << _VCO_SHIFT)

    def build(self, m: Module, crystal: Any, clocks: Mapping[str, Signal]) -> Value:
        locked, on_pad = Signal(), crystal.io.metadata[0].name == self.pad
        m.submodules.pll = Instance(
            "SB_PLL40_PAD" if on_pad else "SB_PLL40_CORE",
            ("i", "PACKAGEPIN", crystal.io)
            if on_pad
            else ("i", "REFERENCECLK", input_buffer(m, crystal)),
            p_FEEDBACK_PATH="SIMPLE",
            p_DIVR=self.divisor - 1,
            p_DIVF=self.multiplier - 1,
            p_DIVQ=_VCO_SHIFT,
            p_FILTER_RANGE=bisect(_FILTER_STEPS_HZ, float(self.detector_hz)),
            i_RESETB=1,
            i_BYPASS=0,
            o_PLLOUTGLOBAL=clocks["sync"],
            o_LOCK=locked,
        )
        return locked


class SPRAM(SinglePortMemory):
    """One of the UP5K's four large RAMs (FPGA-TN-02022), as the console fills its block RAM."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        address, written, word = Signal(14), Signal(16), Signal(16)
        m.d.comb += [address.eq(self.port.address), written.eq(self.port.write_data)]
        m.d.comb += self.port.read_data.eq(word)
        m.submodules.memory = Instance(
            "SB_SPRAM256KA",
            i_CLOCK=ClockSignal(),
            i_ADDRESS=address,
            i_DATAIN=written,
            i_WREN=self.port.write,
            i_MASKWREN=Const(0b1111, 4),
            i_CHIPSELECT=1,
            i_STANDBY=0,
            i_SLEEP=0,
            i_POWEROFF=1,  # low is off
            o_DATAOUT=word,
        )
        return m


class ICE40(Family):
    bitstream, constraints, lut, block_ram = ".bin", ".pcf", "ICESTORM_LC", "ICESTORM_RAM"

    def __init__(self, platform: Any) -> None:
        super().__init__(platform)
        if platform.device == "iCE40UP5K":
            self.sample_memory = self.picture_memory = SPRAM
        else:
            self.sample_memory = None

    def pll(self, crystal_hz: Fraction) -> _ICE40PLL | None:
        pad = _PLL_PADS.get((self.platform.device, self.platform.package))
        return nearest_pll(
            _ICE40PLL(detector, divisor, multiplier, pad)
            for divisor in range(1, 17)
            if _DETECTOR_HZ[0] <= (detector := crystal_hz / divisor) <= _DETECTOR_HZ[1]
            for multiplier in range(1, 129)
            if _VCO_HZ[0] <= detector * multiplier <= _VCO_HZ[1]
        )
