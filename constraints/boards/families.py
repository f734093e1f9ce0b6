"""What differs between the three FPGA families' open toolchains."""

from typing import NamedTuple


class Family(NamedTuple):
    bitstream: str  #: Suffixes of the files that Amaranth's plan makes.
    constraints: str
    lut: str  #: Names in nextpnr's report.
    block_ram: str


ICE40 = Family(".bin", ".pcf", "ICESTORM_LC", "ICESTORM_RAM")
ECP5 = Family(".bit", ".lpf", "TRELLIS_COMB", "DP16KD")
GOWIN = Family(".fs", ".cst", "LUT4", "BSRAM")
