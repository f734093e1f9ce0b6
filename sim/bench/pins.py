"""Reads an 1802's pins, some of which may be X until its program has set every register."""

from .clocking import Bench

_NAMES = (
    *("clear_n", "wait_n", "int_n", "dma_in_n", "dma_out_n", "ef_n", "data_in"),
    *("data_out", "data_oe", "ma", "tpa", "tpb", "mrd_n", "mwr_n", "sc", "n", "q"),
)
_KNOWN_BITS = str.maketrans("UXZWLH-uxzw", "00000100000")
_UNKNOWN_BITS = str.maketrans("01LHUXZW-uxzw", "0000111111111")


class CpuPins:
    """`path` is that of the CPU in the design, such as "cpu"; for the top module it is empty."""

    def __init__(self, bench: Bench, path: str = "") -> None:
        self._bench, self._prefix = bench, f"{path}." if path else ""
        self._has_enable = hasattr(bench.dut, "ce") and (
            "ce" in bench.metadata.inputs or not bench.metadata.cpu  # or it is only a wire inside
        )
        self._ports = {name: bench.handle(self._prefix + name) for name in _NAMES}

    def __getitem__(self, name: str) -> int:
        """A pin that must be 0 or 1."""
        return self._bench.known_value(self._prefix + name, self._ports[name])

    def byte(self, name: str) -> tuple[int, int]:
        """The bits that are 1, and those that are neither 0 nor 1."""
        text = str(self._ports[name].value)
        return int(text.translate(_KNOWN_BITS), 2), int(text.translate(_UNKNOWN_BITS), 2)

    def bus(self) -> tuple[int, int]:
        return self.byte("data_out" if self["data_oe"] else "data_in")

    @property
    def is_enabled(self) -> bool:
        return not self._has_enable or bool(self._bench.read("ce"))
