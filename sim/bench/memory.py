"""Memory and input ports for an 1802 that is alone on the bench."""

from collections.abc import Callable, Container, Mapping

from studio2.hdl.spec import OPEN_BUS

from .clocking import Bench
from .pins import CpuPins

_SIZE = 0x10000


class Memory:
    """64 KB that latches the high address byte with TPA, and answers MRD and MWR.

    `contents` starts at 0000, or maps addresses to bytes as `Program.memory` does; the rest is 0.
    Writes to the addresses in `read_only` are ignored. `inputs` gives the byte for `INP 1` to
    `INP 7`, and for port 0 that of a DMA-IN cycle. It is called once in each such cycle.
    """

    def __init__(
        self,
        bench: Bench,
        contents: bytes | Mapping[int, int] = b"",
        *,
        read_only: Container[int] = (),
        inputs: Callable[[int], int] = lambda port: OPEN_BUS,
    ) -> None:
        self.data = bytearray(_SIZE)  #: A test may look at it or change it at any time.
        for address, byte in (
            contents.items() if isinstance(contents, Mapping) else enumerate(contents)
        ):
            if not 0 <= address < _SIZE:
                raise ValueError(f"memory ends at FFFF, so it cannot hold {address:X}")
            self.data[address] = byte
        self._bench, self._pins = bench, CpuPins(bench)
        self._read_only, self._inputs = read_only, inputs
        self._page = 0
        self._input: int | None = None
        bench.on_each_clock(self._respond)

    def _respond(self) -> None:
        pins = self._pins
        low, _ = pins.byte("ma")
        if pins["tpa"]:
            self._page, self._input = low, None
        address = self._page << 8 | low
        if not pins["mrd_n"]:
            self._bench.drive(data_in=self._read(address))
        elif not pins["mwr_n"]:
            if pins["data_oe"]:
                byte, _ = pins.byte("data_out")
            else:
                byte = self._input = self._inputs(pins["n"]) if self._input is None else self._input
                self._bench.drive(data_in=byte)
            if address not in self._read_only:
                self.data[address] = byte
        elif self._input is None:
            self._bench.drive(data_in=OPEN_BUS)

    def _read(self, address: int) -> int:
        return self.data[address]
