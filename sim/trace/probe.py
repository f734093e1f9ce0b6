"""The compiled console with a probe on it. The other side is native/probe.h."""

import ctypes
import enum
from ctypes import POINTER, c_char_p, c_uint8, c_uint32, c_uint64, c_void_p

from ..engine.model import Model, Signatures, declare


class Event(enum.IntFlag):
    """What a clock can begin with. The first three have an address."""

    FETCH = 1
    READ = 2  # by an instruction, in clock 6
    WRITE = 4  # in clock 6
    INTERRUPT = 8
    DMA = 16  # the first cycle of a burst
    Q_RISE = 32
    Q_FALL = 64
    CYCLE = 128
    LINE = 256


class Shared(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("stop_anywhere", "seen", "frame", "fetched")),
        *((name, c_uint32) for name in ("state_text", "instruction_text", "label_text")),
        ("state_texts", c_uint32 * 16),
        ("instruction_texts", c_uint32 * 0x10000),
        ("label_texts", c_uint32 * 0x10000),
        ("stop_at", c_uint8 * 0x10000),
    )


_FUNCTIONS: Signatures = {
    "s2_probe": (c_void_p, [c_void_p]),
    "s2_shared": (POINTER(Shared), [c_void_p]),
    "s2_names": (c_char_p, [c_void_p]),
    "s2_settle": (None, [c_void_p]),
    "s2_add_channel": (None, [c_void_p, c_void_p, c_uint32]),
    "s2_add_text": (c_uint32, [c_void_p, c_char_p]),
    "s2_start_recording": (None, [c_void_p, c_void_p]),
    "s2_finish_recording": (None, [c_void_p, c_uint64]),
    "s2_take_vcd": (c_char_p, [c_void_p]),
}


class Probe(Model):
    def __init__(self) -> None:
        super().__init__(probed=True)
        declare(self._library, _FUNCTIONS)
        self._probe = self._library.s2_probe(self._bench)
        self.shared: Shared = self._library.s2_shared(self._probe).contents
        rows = (
            row.split("\t") for row in self._library.s2_names(self._probe).decode().splitlines()
        )
        #: The width and storage of everything in the design, by path.
        self.design = {path: (int(width), int(address)) for path, width, address in rows}

    def shared_word(self, name: str) -> int:
        return ctypes.addressof(self.shared) + int(getattr(Shared, name).offset)

    def settle(self) -> None:
        self._library.s2_settle(self._probe)

    def add_channel(self, storage: int, width: int) -> None:
        self._library.s2_add_channel(self._probe, storage, width)

    def add_text(self, text: str) -> int:
        return int(self._library.s2_add_text(self._probe, text.encode()))

    def start_recording(self, fst: list[int] | None) -> None:
        """`fst` is the addresses in `Recorder::Fst`."""
        self._library.s2_start_recording(self._probe, fst and (c_void_p * len(fst))(*fst))

    def finish_recording(self) -> None:
        self._library.s2_finish_recording(self._probe, self.clocks)

    def take_vcd(self) -> bytes:
        return bytes(self._library.s2_take_vcd(self._probe))
