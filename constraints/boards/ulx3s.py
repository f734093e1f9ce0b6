"""ULX3S (ECP5), with DVI on its GPDI socket."""

from collections.abc import Mapping
from typing import Any

from amaranth.build import Attrs, Pins, Resource, Subsignal
from amaranth.hdl import Cat, Instance, Module, Mux, Signal, Value
from amaranth.lib import io, wiring
from amaranth_boards import ulx3s

from studio2.hdl.board.system import System
from studio2.hdl.board.tmds import DVI, Serialiser

from .board import Board
from .families import ECP5

_GPIO = ("gpio", 0)
_LEVELS = Attrs(IO_TYPE="LVCMOS33")
_VOLUME = 0b0100  # of the 4-bit DAC's 15


class ULX3S(Board):
    family = ECP5
    devices = {
        "85F": ulx3s.ULX3S_85F_Platform,
        "45F": ulx3s.ULX3S_45F_Platform,
        "25F": ulx3s.ULX3S_25F_Platform,
        "12F": ulx3s.ULX3S_12F_Platform,
    }
    clocks_hz = {"sync": 25.2e6, "serial": 126e6}
    buttons = {
        "CLEAR": ("button_pwr", 0),
        "A1": ("button_fire", 0),
        "B3": ("button_fire", 1),
        "B1": ("button_left", 0),
        "B2": ("button_up", 0),
        "B5": ("button_down", 0),
        "B0": ("button_right", 0),
    }
    heartbeat = "led"
    loader_name = "ulx3s"
    resources = [
        Resource(
            "keypad",
            0,
            Subsignal("rows", Pins("0+ 1+ 2+ 3+", dir="oe", conn=_GPIO)),
            Subsignal(
                "columns", Pins("0- 1- 2- 3- 4- 5-", dir="i", conn=_GPIO), Attrs(PULLMODE="UP")
            ),
            _LEVELS,
        ),
        Resource(
            "composite",
            0,
            Subsignal("video", Pins("5+", dir="o", conn=_GPIO)),
            Subsignal("sync", Pins("6+", dir="o", conn=_GPIO)),
            _LEVELS,
        ),
    ]

    def make_clocks(self, m: Module, clocks: Mapping[str, Signal]) -> Value:
        # 25 MHz is too slow a pixel clock, and one PLL could make 126 MHz from it only by running
        # its phase detector below 10 MHz. So the first makes 21 MHz for the second.
        oscillator, middle = self.read(m, self.request("clk25")), Signal()
        first = _pll(m, "pll_21", oscillator, 1, 1, (Signal(name="feedback"), 21), (middle, 25))
        return _pll(m, "pll_126", middle, first, 6, (clocks["serial"], 5), (clocks["sync"], 25))

    def connect_monitor_and_speaker(self, m: Module, system: System) -> None:
        hdmi, audio = self.request("hdmi"), self.request("audio")
        m.submodules.dvi = dvi = DVI()
        m.submodules.serialiser = serialiser = Serialiser()
        pads: Any = io.DDRBuffer(io.Direction.Output, hdmi.d + hdmi.clk, o_domain="serial")
        m.submodules.pads = pads
        wiring.connect(m, system.monitor, dvi.video)
        m.d.comb += Cat(serialiser.symbols).eq(Cat(dvi.symbols))
        m.d.comb += pads.o.eq(Cat(serialiser.bits))
        self.drive(m, audio.l + audio.r, Mux(system.speaker, _VOLUME * 0x11, 0))
        # Left low, this pin makes the ESP32's stock firmware reload the FPGA.
        self.drive(m, self.request("esp32").gpio0, 1)


def _pll(
    m: Module,
    name: str,
    reference: Value,
    run: Value | int,
    multiplier: int,
    primary: tuple[Signal, int],
    secondary: tuple[Signal, int],
) -> Value:
    """`primary` is `multiplier` times `reference`. Each output comes with its VCO divisor."""
    locked = Signal(name=f"{name}_locked")
    phase = primary[1] // 2  # the same for both outputs, so that their edges line up
    m.submodules[name] = Instance(
        "EHXPLLL",
        a_ICP_CURRENT="12",  # the loop filter that ecppll sets
        a_LPF_RESISTOR="8",
        a_MFG_ENABLE_FILTEROPAMP="1",
        a_MFG_GMCREF_SEL="2",
        p_PLLRST_ENA="ENABLED",
        p_FEEDBK_PATH="CLKOP",
        p_CLKI_DIV=1,
        p_CLKFB_DIV=multiplier,
        p_CLKOP_ENABLE="ENABLED",
        p_CLKOP_DIV=primary[1],
        p_CLKOP_CPHASE=phase,
        p_CLKOS_ENABLE="ENABLED",
        p_CLKOS_DIV=secondary[1],
        p_CLKOS_CPHASE=phase,
        i_CLKI=reference,
        i_CLKFB=primary[0],
        i_RST=~Value.cast(run),
        o_CLKOP=primary[0],
        o_CLKOS=secondary[0],
        o_LOCK=locked,
    )
    return locked
