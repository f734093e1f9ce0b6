"""Tang Nano 9K (GW1NR-9C), with DVI on its HDMI socket."""

from collections.abc import Mapping

from amaranth.build import Attrs, DiffPairs, Pins, PinsN, Resource, Subsignal
from amaranth.hdl import ClockSignal, Instance, Module, ResetSignal, Signal, Value
from amaranth.lib import wiring
from amaranth_boards.tang_nano_9k import TangNano9kPlatform

from studio2.hdl.board.system import System
from studio2.hdl.board.tmds import DVI

from .board import Board
from .families import GOWIN

_LEVELS = Attrs(IO_TYPE="LVCMOS33")
_BANK_3 = Attrs(IO_TYPE="LVCMOS18")  # as on the schematic; amaranth-boards has 3.3 V


class TangNano9K(Board):
    family = GOWIN
    devices = {"9K": TangNano9kPlatform}
    clocks_hz = {"sync": 25.2e6, "serial": 126e6}
    buttons = {"CLEAR": ("s2", 0)}
    heartbeat = "led1"
    loader_name = "tangnano9k"
    resources = [
        Resource("s2", 0, PinsN("4", dir="i"), _BANK_3, Attrs(PULL_MODE="UP")),
        Resource("led1", 0, PinsN("10", dir="o"), _BANK_3),
        Resource(
            "keypad",
            0,
            Subsignal("rows", Pins("25 26 27 28", dir="oe")),
            Subsignal("columns", Pins("29 30 33 34 40 35", dir="i"), Attrs(PULL_MODE="UP")),
            _LEVELS,
        ),
        Resource(
            "composite",
            0,
            Subsignal("video", Pins("41", dir="o")),
            Subsignal("sync", Pins("42", dir="o")),
            _LEVELS,
        ),
        Resource("speaker", 0, Pins("51", dir="o"), _LEVELS),
        Resource(
            "dvi",
            0,
            DiffPairs("71 73 75 69", "70 72 74 68", dir="o"),
            Attrs(PULL_MODE="NONE", DRIVE=8),
        ),
    ]

    def make_clocks(self, m: Module, clocks: Mapping[str, Signal]) -> Value:
        locked = Signal()
        m.submodules.pll = Instance(
            "rPLL",
            p_DEVICE="GW1NR-9C",
            p_FCLKIN="27",
            p_IDIV_SEL=2,  # 27 MHz / 3
            p_FBDIV_SEL=13,  # * 14 = 126 MHz
            p_ODIV_SEL=4,  # the VCO runs at 504 MHz
            i_CLKIN=self.read(m, self.request("clk27")),
            i_RESET=0,
            i_RESET_P=0,
            o_CLKOUT=clocks["serial"],
            o_LOCK=locked,
        )
        m.submodules.divider = Instance(
            "CLKDIV",
            p_DIV_MODE="5",
            i_HCLKIN=clocks["serial"],
            i_RESETN=locked,
            o_CLKOUT=clocks["sync"],
        )
        return locked

    def connect_monitor_and_speaker(self, m: Module, system: System) -> None:
        m.submodules.dvi = dvi = DVI()
        wiring.connect(m, system.monitor, dvi.video)
        pairs = self.request("dvi")
        for lane, symbol in enumerate(dvi.symbols):
            bit = Signal(name=f"lane{lane}")
            m.submodules[f"serialiser{lane}"] = Instance(
                "OSER10",
                *(("i", f"D{number}", value) for number, value in enumerate(symbol)),
                i_PCLK=ClockSignal(),
                i_FCLK=ClockSignal("serial"),
                i_RESET=ResetSignal(),
                o_Q=bit,
            )
            # This bank has no true LVDS, which is what Amaranth's own buffer asks for.
            m.submodules[f"pad{lane}"] = Instance(
                "ELVDS_OBUF", i_I=bit, o_O=pairs.p[lane], o_OB=pairs.n[lane]
            )
        self.drive(m, self.request("speaker"), system.speaker)
