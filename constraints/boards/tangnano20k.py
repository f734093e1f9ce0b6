"""Tang Nano 20K (GW2AR-18C), with DVI on its HDMI socket.

The pins are from the .cst files of hdmi, uart, led, audio and nestang, in Sipeed's
TangNano-20K-example.
"""

from typing import Any

from amaranth.build import Attrs, Clock, DiffPairs, Pins, Resource, Subsignal
from amaranth.vendor import GowinPlatform
from amaranth_boards.resources import ButtonResources, LEDResources, UARTResource

from .accessories import WiredBoard, accessories

_LEVELS = Attrs(IO_TYPE="LVCMOS33")


class TangNano20KPlatform(GowinPlatform):
    """amaranth-boards has none."""

    part, family = "GW2AR-LV18QN88C8/I7", "GW2AR-18C"
    default_clk: Any = "clk27"  # amaranth-stubs gives these three no usable type
    connectors: Any = []
    resources: Any = [
        Resource("clk27", 0, Pins("4", dir="i"), Clock(27e6), _LEVELS),
        *ButtonResources(pins="88 87", attrs=Attrs(IO_TYPE="LVCMOS33", PULL_MODE="DOWN")),
        *LEDResources(pins="15 16 17 18 19 20", invert=True, attrs=_LEVELS),
        UARTResource(0, rx="70", tx="69", attrs=Attrs(IO_TYPE="LVCMOS33", PULL_MODE="UP")),
        Resource(
            "hdmi",
            0,
            Subsignal("d", DiffPairs("35 37 39", "36 38 40", dir="o")),
            Subsignal("clk", DiffPairs("33", "34", dir="o")),
            Attrs(IO_TYPE="LVDS25", PULL_MODE="NONE"),  # these pairs have true LVDS
        ),
    ]


class TangNano20K(WiredBoard):
    devices = {"20K": TangNano20KPlatform}
    monitor, speaker = "hdmi", "speaker"
    buttons = {"CLEAR": [("button", 0), ("button", 1)]}
    leds = [("led", number) for number in range(5)]
    # Older versions lack its name, and the newer define it just as they do the Tang Primer 20K.
    loader_options = "--board tangprimer20k"
    usb_id = 0x0403, 0x6010
    # These are the header pins that lead to nothing else but the LCD socket. The outputs are
    # spread over banks 3, 4 and 5, which have no others to tell Apycula their voltage.
    resources = accessories(
        rows="27 28 29 30",
        columns="73 74 77 31 71 72",
        video="41",
        sync="42",
        speaker="48",
        levels=_LEVELS,
        pull_up=Attrs(PULL_MODE="UP"),
    )
