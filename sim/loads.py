"""Works out which bytes `--load` puts in which of a design's memories."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from studio2.files.text import printable
from studio2.firmware import Program
from studio2.firmware.images.memory_image import MemoryImage, read_memory_image

from .engine.memories import MemoryShape, Segment
from .errors import SimulationError

#: Raw bytes, a program, or a file. The name of a raw file may end in "@OFFSET".
LoadSource: TypeAlias = bytes | bytearray | Program | str | os.PathLike[str]
#: A memory's name, and what goes into it.
LoadRequest: TypeAlias = tuple[str, LoadSource]

_WITH_OFFSET = re.compile(r"(.+)@(?:\$|0x)?([0-9a-f]{1,8})", re.IGNORECASE | re.DOTALL)
_ROW_WIDTHS = (8, 16, 32, 64)


class Loads(NamedTuple):
    segments: tuple[Segment, ...] = ()  #: A later one goes over an earlier one.
    programs: tuple[Program, ...] = ()  #: Those that came from sources, with their labels.


def split_offset(source: LoadSource) -> tuple[LoadSource, int | None]:
    """A file whose own name ends like an offset is taken as it is."""
    match = (
        isinstance(source, str) and not os.path.lexists(source) and _WITH_OFFSET.fullmatch(source)
    )
    return (match[1], int(match[2], 16)) if match else (source, None)


def load_requests(load: Mapping[str, LoadSource | list[LoadSource]]) -> list[LoadRequest]:
    """From what `Machine` takes."""
    return [
        (name, source)
        for name, given in load.items()
        for source in (given if isinstance(given, list) else [given])
    ]


def read_loads(
    requests: Iterable[LoadRequest], memories: Mapping[str, MemoryShape], syntax: str | None = None
) -> Loads:
    segments, programs = list[Segment](), []
    for name, given in requests:
        memory, (source, offset) = _find_memory(name, memories), split_offset(given)
        image: MemoryImage
        if isinstance(source, str | os.PathLike):
            what, image = printable(os.fspath(source)), read_memory_image(Path(source), syntax)
        else:
            what, image = "the image", source if isinstance(source, Program) else bytes(source)
        if isinstance(image, Program):
            programs.append(image)
            image = image.memory
        width, depth = memories[memory]
        if width not in _ROW_WIDTHS:
            raise SimulationError(
                f"the rows of {memory} have {width} bits; load only a memory of 8, 16, 32 or 64"
            )
        size = width // 8 * depth
        if isinstance(image, bytes):
            if (offset or 0) + len(image) > size:
                raise SimulationError(
                    f"{what} has {len(image):,} bytes{f' at {offset:X}' if offset else ''}, but "
                    f"{memory} has {size:,}; load less, or into a larger memory"
                )
            segments.append(Segment(memory, offset or 0, image))
        elif offset is not None:
            raise SimulationError(f"{what} has its own addresses; leave out the @{offset:X}")
        else:
            segments += _at_own_addresses(image, memory, size, what)
    return Loads(tuple(segments), tuple(programs))


def _find_memory(name: str, memories: Mapping[str, MemoryShape]) -> str:
    """By its whole path, or by the end of it."""
    found = [name] if name in memories else [each for each in memories if each.endswith(f".{name}")]
    if len(found) == 1:
        return found[0]
    fault = "there are several memories" if found else "there is no memory"
    raise SimulationError(
        f"{fault} named {name[:40]!r}; this design has {', '.join(found or memories) or 'none'}"
    )


def _at_own_addresses(
    image: Mapping[int, int], memory: str, size: int, what: str
) -> Iterator[Segment]:
    placed = {address % size: byte for address, byte in image.items()}
    if len(placed) < len(image):
        raise SimulationError(
            f"{what} spans {min(image):04X}-{max(image):04X}, but {memory} has {size:,} bytes; "
            "load less, or into a larger memory"
        )
    for _, run in itertools.groupby(enumerate(sorted(placed)), lambda pair: pair[1] - pair[0]):
        offsets = [offset for _, offset in run]
        yield Segment(memory, offsets[0], bytes(map(placed.__getitem__, offsets)))
