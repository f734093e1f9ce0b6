"""The compiled console, called through ctypes. The other side is native/harness.cpp."""

import ctypes
import functools
import weakref
from ctypes import POINTER, c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p

from studio2.hdl.facts import PICTURE_BYTES

from ..errors import SimulationError
from .build import model_library

Signatures = dict[str, tuple[type | None, list[type]]]

_SAMPLES_AT_ONCE = 2048
_FUNCTIONS: Signatures = {
    "s2_create": (c_void_p, []),
    "s2_destroy": (None, [c_void_p]),
    "s2_run": (c_bool, [c_void_p, c_uint64]),
    "s2_clocks": (c_uint64, [c_void_p]),
    "s2_pins": (c_uint32, [c_void_p]),
    "s2_picture": (c_void_p, [c_void_p]),
    "s2_take_sound": (c_size_t, [c_void_p, c_void_p, c_size_t]),
    "s2_find": (c_void_p, [c_void_p, c_char_p, POINTER(c_size_t)]),
}


@functools.cache
def _library(probed: bool) -> ctypes.CDLL:
    path = model_library(probed=probed)
    try:
        library = ctypes.CDLL(str(path))
    except OSError as error:
        raise SimulationError(
            f"cannot load the compiled model ({error}); delete it, "
            "or set STUDIO2_CACHE to a folder that allows programs"
        ) from error
    declare(library, _FUNCTIONS)
    return library


def declare(library: ctypes.CDLL, functions: Signatures) -> None:
    for name, (result, arguments) in functions.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments


class Model:
    """One console at power-on, with blank ROMs."""

    def __init__(self, *, probed: bool = False) -> None:
        self._library = _library(probed)
        self._bench = self._library.s2_create()
        self._samples = (ctypes.c_int16 * _SAMPLES_AT_ONCE)()
        weakref.finalize(self, self._library.s2_destroy, self._bench)

    def run(self, limit: int) -> bool:
        """Runs until a frame ends, and says so, or for `limit` clocks."""
        return bool(self._library.s2_run(self._bench, limit))

    @property
    def clocks(self) -> int:
        return int(self._library.s2_clocks(self._bench))

    def pins(self) -> dict[str, int]:
        """The console's outputs during the last clock."""
        bits = self._library.s2_pins(self._bench)
        return {name: bits >> bit & 1 for bit, name in enumerate(("video", "sync_n", "speaker"))}

    def picture(self) -> bytes:
        return ctypes.string_at(self._library.s2_picture(self._bench), PICTURE_BYTES)

    def take_sound(self) -> bytes:
        """The samples since the last call."""
        sound = b""
        while count := self._library.s2_take_sound(self._bench, self._samples, _SAMPLES_AT_ONCE):
            sound += ctypes.string_at(self._samples, 2 * count)
        return sound

    def find(self, name: str) -> "ctypes.Array[c_uint32]":
        """The storage behind a port, register or memory, valid while this model lives.

        `name` is its path in the design, as in "cpu d".
        """
        depth = c_size_t()
        address = self._library.s2_find(self._bench, name.encode(), depth)
        if not address:
            raise KeyError(name)
        return (c_uint32 * depth.value).from_address(address)
