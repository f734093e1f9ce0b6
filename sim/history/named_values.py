"""A machine's memories, registers and ports by name, so that any model can compare or take them."""

import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ..engine.memories import Segment
from ..engine.model import Model

_MAX_BYTES = 80 << 20  # the most memory that a design may have, with its rows padded
_HEAD = struct.Struct("<HII")
_WORD_BITS = 64


class StoredValue(NamedTuple):
    """A register, or the rows of a memory."""

    width: int
    data: bytes  #: Each row takes 1, 2, 4 or 8 bytes: the fewest that hold it.

    @property
    def rows(self) -> Sequence[int]:
        return memoryview(self.data).cast(_format(self.width))  # type: ignore[call-overload,no-any-return]


#: The first word of a name is its kind, as in "memory ram" or "register cpu.d".
NamedValues: TypeAlias = dict[str, StoredValue]
Layout: TypeAlias = Mapping[str, Sequence[int]]


def _format(width: int) -> str:
    return "BHIQ"[(-(-width // 8) - 1).bit_length()]


def _packed(width: int, rows: Sequence[int]) -> StoredValue:
    masked = (row & (1 << width) - 1 for row in rows)
    return StoredValue(width, struct.pack(f"<{len(rows)}{_format(width)}", *masked))


def values_in(snapshot: bytes, layout: Layout) -> NamedValues:
    return {
        name: StoredValue(width, snapshot[offset : offset + size * count])
        for name, (offset, size, count, width) in layout.items()
    }


def values_of(model: Model) -> NamedValues:
    """With its outputs, which a snapshot lacks."""
    values, compiled = values_in(model.snapshot(), model.layout), model.compiled
    model.observe()
    for name in compiled.outputs:
        place = compiled.signals[name]
        for bit in range(0, place.width, _WORD_BITS):
            word = _packed(min(_WORD_BITS, place.width - bit), [model.value(place) >> bit])
            values[f"output {name}" + f"[{bit}:]" * bool(bit)] = word
    return values


def install(model: Model, values: NamedValues) -> bool:
    """Says whether the model can run from them. What they do not name stays as it is."""
    snapshot = bytearray(model.snapshot())
    for name, (offset, size, count, width) in model.layout.items():
        if value := values.get(name):
            data = (value if value.width == width else _packed(width, value.rows)).data
            data = data[: size * count]
            snapshot[offset : offset + len(data)] = data
    return model.restore_migrated(bytes(snapshot))


def first_difference(saved: NamedValues, now: NamedValues, names: Iterable[str]) -> str | None:
    """In words. A memory may have grown."""
    for name in names:
        if name not in now:
            return f"{name} is gone"
        if saved[name] == now[name]:
            continue
        old, new, digits = saved[name].rows, now[name].rows, -(-saved[name].width // 4)
        if len(new) < len(old):
            return f"{name} has {len(new)} rows, not {len(old)}"
        for row, (then, value) in enumerate(zip(old, new, strict=False)):
            if then != value:
                place = f" at {row:04X}" * (len(old) > 1)
                return f"{name}{place} is {value:0{digits}X}, not {then:0{digits}X}"
    return None


def encode_values(values: NamedValues) -> bytes:
    return _encode((name, width, data) for name, (width, data) in values.items())


def decode_values(packed: bytes) -> NamedValues:
    """Raises ValueError, or zlib's or struct's error, if they are damaged."""
    values = NamedValues()
    for name, width, data in _decode(packed):
        is_valid = 0 < width <= _WORD_BITS and data and name not in values
        if not is_valid or len(data) % struct.calcsize(_format(width)):
            raise ValueError
        values[name] = StoredValue(width, data)
    return values


def encode_segments(segments: Iterable[Segment]) -> bytes:
    return _encode(segments)


def decode_segments(packed: bytes) -> tuple[Segment, ...]:
    return tuple(map(Segment._make, _decode(packed)))


def _encode(records: Iterable[tuple[str, int, bytes]]) -> bytes:
    parts = []
    for name, number, data in records:
        parts += [_HEAD.pack(len(text := name.encode()), number, len(data)), text, data]
    return zlib.compress(b"".join(parts), 1)


def _decode(packed: bytes) -> Iterator[tuple[str, int, bytes]]:
    stream = zlib.decompressobj()
    contents, position = stream.decompress(packed, _MAX_BYTES), 0
    if not stream.eof:
        raise ValueError
    while position < len(contents):
        length, number, size = _HEAD.unpack_from(contents, position)
        start = position + _HEAD.size + length
        if (position := start + size) > len(contents) or not length:
            raise ValueError
        yield contents[start - length : start].decode(), number, contents[start:position]
