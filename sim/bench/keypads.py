"""Presses the keys of a machine's two keypads, and CLEAR."""

from studio2.hdl.spec import PAD_KEYS

from ..keys import DEFAULT_HELD, key_bits, key_name
from .clocking import Bench


class Keypads:
    """Drives `keys_a`, `keys_b` and `clear`. Keys are A0-A9, B0-B9 and CLEAR."""

    def __init__(self, bench: Bench) -> None:
        self._bench, self._down = bench, set[str]()
        self._drive()

    def press(self, *keys: str) -> None:
        self._down |= set(map(key_name, keys))
        self._drive()

    def release(self, *keys: str) -> None:
        self._down -= set(map(key_name, keys))
        self._drive()

    async def tap(self, *keys: str, frames: int = DEFAULT_HELD) -> None:
        """Holds keys for so many frames' worth of clocks, and lets go."""
        self.press(*keys)
        await self._bench.run(frames * self._bench.spec.frame_clocks)
        self.release(*keys)

    def _drive(self) -> None:
        rest, keys_a = divmod(key_bits(self._down), 1 << PAD_KEYS)
        clear, keys_b = divmod(rest, 1 << PAD_KEYS)
        levels, dut = {"keys_a": keys_a, "keys_b": keys_b, "clear": clear}, self._bench.dut
        # A design may lack some of the ports. Only a press of one of their keys is a mistake.
        self._bench.drive(**{port: n for port, n in levels.items() if n or hasattr(dut, port)})
