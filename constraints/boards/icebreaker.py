"""iCEBreaker (iCE40UP5K), with a Tiny VGA Pmod on PMOD1A."""

from collections.abc import Mapping

from amaranth.build import Attrs, Pins, Resource, Subsignal
from amaranth.hdl import Cat, Instance, Module, Signal, Value
from amaranth_boards.icebreaker import ICEBreakerPlatform

from studio2.hdl.board.system import System

from .board import Board
from .families import ICE40

_1A, _1B, _2 = (("pmod", number) for number in range(3))
_LEVELS = Attrs(IO_STANDARD="SB_LVCMOS")


class ICEBreaker(Board):
    family = ICE40
    devices = {"UP5K": ICEBreakerPlatform}
    clocks_hz = {"sync": 25.125e6}
    buttons = {"CLEAR": ("button", 0)}
    heartbeat = "led_g"
    loader_name = "ice40_generic"
    can_load_volatile = False  # not without resoldering its jumpers
    resources = [
        Resource(
            "vga",
            0,
            Subsignal("colours", Pins("1 2 3 7 8 9", dir="o", conn=_1A)),
            Subsignal("vsync", Pins("4", dir="o", conn=_1A)),
            Subsignal("hsync", Pins("10", dir="o", conn=_1A)),
            _LEVELS,
        ),
        # While the break-off section is on PMOD2, its buttons' resistors hold keypad A's columns
        # low, so that they are ignored, and the composite signal only lights two of its LEDs.
        Resource(
            "keypad",
            0,
            Subsignal("rows", Pins("1 2 3 4", dir="oe", conn=_1B)),
            Subsignal(
                "columns",
                Pins("pmod_2:4 pmod_2:9 pmod_2:10 pmod_1:7 pmod_1:8 pmod_1:9", dir="i"),
                Attrs(PULLUP=1),
            ),
            _LEVELS,
        ),
        Resource("speaker", 0, Pins("10", dir="o", conn=_1B), _LEVELS),
        Resource(
            "composite",
            0,
            Subsignal("video", Pins("1", dir="o", conn=_2)),
            Subsignal("sync", Pins("2", dir="o", conn=_2)),
            _LEVELS,
        ),
    ]

    def make_clocks(self, m: Module, clocks: Mapping[str, Signal]) -> Value:
        locked = Signal()
        m.submodules.pll = Instance(
            "SB_PLL40_PAD",  # the oscillator is on the PLL's own pad
            p_FEEDBACK_PATH="SIMPLE",
            p_DIVR=0,
            p_DIVF=66,  # 12 MHz * 67 = 804 MHz
            p_DIVQ=5,  # / 32
            p_FILTER_RANGE=1,
            i_PACKAGEPIN=self.request("clk12").io,
            i_RESETB=1,
            i_BYPASS=0,
            o_PLLOUTGLOBAL=clocks["sync"],
            o_LOCK=locked,
        )
        return locked

    def connect_monitor_and_speaker(self, m: Module, system: System) -> None:
        vga, video = self.request("vga"), system.monitor
        levels = Cat(video.white.replicate(len(vga.colours)), video.hsync_n, video.vsync_n)
        self.drive(m, vga.colours + vga.hsync + vga.vsync, levels)
        self.drive(m, self.request("speaker"), system.speaker)
