"""Snapshots from the starts of frames: close together near the present, and ever fewer beyond."""

import bisect
import copy
import zlib
from operator import attrgetter
from typing import NamedTuple

from ..engine.model import Model
from ..errors import SimulationError
from .inputs import KeyState

_clock = attrgetter("clock")
_LARGE = 256 << 10  # bytes in a snapshot; a larger one takes long enough to be wanted less often
_OVERHEAD = 300  # bytes that Python adds to each


class CheckpointSpacing(NamedTuple):
    frames: int  #: Between the nearest.
    most_bytes: int


#: Enough that a debugger need not replay a saved state from power-on.
SPARSE = CheckpointSpacing(64, 1 << 20)
#: For going back at once.
DENSE = CheckpointSpacing(16, 24 << 20)


class Checkpoint(NamedTuple):
    clock: int
    frame: int
    position: int  #: Among the inputs: that of the first that it does not include.
    keys: KeyState
    packed: bytes

    @staticmethod
    def pack(model: Model) -> bytes:
        return zlib.compress(model.snapshot(), 1)

    def restore(self, model: Model) -> bool:
        """Says whether it is truly this model's. If not, the model may be left anywhere."""
        try:
            model.restore(zlib.decompressobj().decompress(self.packed, model.snapshot_size + 1))
        except (zlib.error, SimulationError):
            return False
        return (model.clocks, model.frames) == (self.clock, self.frame)


class Checkpoints:
    """The first always stays."""

    def __init__(self, first: Checkpoint, snapshot_size: int) -> None:
        self._all, self._scale = [first], 1 + snapshot_size // _LARGE
        self._bytes = 0
        self.density = SPARSE

    def __copy__(self) -> "Checkpoints":
        twin = object.__new__(Checkpoints)
        vars(twin).update(vars(self), _all=copy.copy(self._all))
        return twin

    @property
    def first(self) -> Checkpoint:
        """As far back as the run can go."""
        return self._all[0]

    def is_due(self, frame: int) -> bool:
        return not frame % (self.density.frames * self._scale)

    def add(self, new: Checkpoint) -> None:
        """It replaces any other of its clock."""
        start = bisect.bisect_left(self._all, new.clock, 1, key=_clock)
        self._replace(start, bisect.bisect_right(self._all, new.clock, start, key=_clock), [new])
        if self._bytes > self.density.most_bytes:
            near = len(self._all)
            while near > 1 and 4 * self._bytes > 3 * self.density.most_bytes:
                near = near * 3 // 4
                self._replace(1, len(self._all), self._thinned(new.frame, near))

    def latest(self, clock: int) -> Checkpoint:
        """The last at or before a clock."""
        return self._all[bisect.bisect_right(self._all, clock, 1, key=_clock) - 1]

    def before_frame(self, frame: int) -> Checkpoint:
        """The last at or before a frame's start."""
        return self._all[bisect.bisect_right(self._all, frame, 1, key=attrgetter("frame")) - 1]

    def discard(self, unwanted: Checkpoint) -> None:
        self._replace(1, len(self._all), [each for each in self._all[1:] if each is not unwanted])

    def discard_after(self, clock: int) -> None:
        self._replace(bisect.bisect_right(self._all, clock, 1, key=_clock), len(self._all), [])

    def thinned_before(self, clock: int, frame: int) -> list[Checkpoint]:
        """From before a clock, the latest first: about two for each doubling of the distance."""
        found: list[Checkpoint] = []
        for each in reversed(self._all[1 : bisect.bisect_left(self._all, clock, 1, key=_clock)]):
            if not found or 2 * (frame - each.frame) >= 3 * (frame - found[-1].frame):
                found.append(each)
        return found

    def _thinned(self, frame: int, near: int) -> list[Checkpoint]:
        """All within `near` steps of a frame, every second one within twice that, and so on."""
        step = self.density.frames * self._scale
        return [
            each
            for each in self._all[1:]
            if not each.frame % (step << (abs(each.frame - frame) // (step * near)).bit_length())
        ]

    def _replace(self, start: int, stop: int, new: list[Checkpoint]) -> None:
        self._bytes += _size(new) - _size(self._all[start:stop])
        self._all[start:stop] = new


def _size(checkpoints: list[Checkpoint]) -> int:
    return sum(len(each.packed) + _OVERHEAD for each in checkpoints)
