"""Icepi Zero 1.3 and 1.4 (ECP5 25F), with DVI on its GPDI socket.

The pins are those of gateware/v1.4/icepi-zero-v1_4.lpf, in cheyao/icepi-zero.
"""

from amaranth.build import Attrs
from amaranth_boards.icepi_zero import IcepiZero1_3Platform

from .accessories import WiredBoard, accessories


class IcepiZero(WiredBoard):
    devices = {"25F": IcepiZero1_3Platform}
    monitor, speaker = "hdmi", "speaker"
    buttons = {"CLEAR": [("button", 0), ("button", 1)]}
    leds = [("led", number) for number in range(5)]
    # Older versions lack its name, and the newer define it just as they do the ULX3S.
    loader_options = "--board ulx3s"
    usb_id = 0x0403, 0x6015
    resources = accessories(
        rows="5 6 13 19",
        columns="16 20 21 22 23 24",
        video="17",
        sync="27",
        speaker="18",
        levels=Attrs(IO_TYPE="LVCMOS33"),
        pull_up=Attrs(PULLMODE="UP"),
        conn=("gpio", 0),
    )
