"""Key names and key scripts. docs/formats.md describes the text."""

import bisect
import functools
import heapq
import itertools
import os
import re
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from studio2.files.reading import read_limited
from studio2.files.text import decode
from studio2.hdl.spec import KEYS

from .errors import SimulationError

DEFAULT_HELD = 6
MAX_SCRIPT_BYTES = 16 << 20

_BLANKS = r"[^\S\r\n]*"
_TOKEN = re.compile(
    rf"([0-9A-Za-z_]+){_BLANKS}@{_BLANKS}([0-9]{{1,9}})(?:{_BLANKS}:{_BLANKS}([0-9]{{1,9}}))?"
    r"(?![^\s,#])[\s,]*|[\s,]+|#[^\r\n]*|([^\r\n,#]+)"
)
# A script may have millions of presses, so each is one number: its frame, and then its length.
_HELD_BITS = 30
_HELD_MASK = (1 << _HELD_BITS) - 1
_NEVER = 1 << 62


class Press(NamedTuple):
    frame: int
    key: str
    held: int


def key_name(text: str) -> str:
    """The key's name in capitals."""
    if text.upper() not in KEYS:
        raise SimulationError(f"there is no key {text[:20]!r}; use A0-A9, B0-B9 or CLEAR")
    return text.upper()


def key_bits(keys: Iterable[str]) -> int:
    """A set of keys as one word, in the order of `KEYS`."""
    return sum(1 << KEYS.index(key) for key in keys)


def key_names(bits: int) -> frozenset[str]:
    return frozenset(key for bit, key in enumerate(KEYS) if bits >> bit & 1)


class KeyScript:
    """Key presses by frame, from `KEY@FRAME[:HELD]` items such as "A1@40:10,B0@90"."""

    def __init__(self, text: str = "") -> None:
        # Text that a caller read from a file may still have its byte-order mark, or DOS's end mark.
        self._packed = _parse(text.removeprefix("\ufeff").rstrip("\x1a"), None)
        self._last_answer: tuple[int, int, frozenset[str]] = (0, 0, frozenset())

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "KeyScript":
        """The script in a file."""
        text = decode(read_limited(Path(path), MAX_SCRIPT_BYTES, "key script", SimulationError))
        script = cls()
        script._packed = _parse(text, Path(path))
        return script

    @functools.cached_property
    def _edges(self) -> dict[str, "array[int]"]:
        """The frames in which each key goes down and comes up, by turns."""
        found = {}
        for key, presses in self._packed.items():
            found[key] = edges = array("q")
            for press in presses:
                start = press >> _HELD_BITS
                end = start + (press & _HELD_MASK)
                if edges and start <= edges[-1]:
                    edges[-1] = max(edges[-1], end)
                else:
                    edges.extend((start, end))
        return found

    def keys_at(self, frame: int) -> frozenset[str]:
        """The keys that are down during a frame."""
        since, until, down = self._last_answer
        if not since <= frame < until:
            since, until, keys = max(frame, 0), _NEVER, []
            for key, edges in self._edges.items():
                passed = bisect.bisect_right(edges, since)
                keys += [key] * (passed % 2)
                until = min(until, edges[passed]) if passed < len(edges) else until
            self._last_answer = since, until, (down := frozenset(keys))
        return down

    def key_starts(self) -> list[tuple[int, str]]:
        """Each frame in which a key goes down, with the key."""
        return sorted((frame, key) for key, edges in self._edges.items() for frame in edges[::2])

    def from_frame(self, frame: int) -> "KeyScript":
        """Without the presses that are over by then."""
        rest = KeyScript()
        for key, presses in self._packed.items():
            begun = bisect.bisect_left(presses, frame << _HELD_BITS)
            held = (p for p in presses[:begun] if (p >> _HELD_BITS) + (p & _HELD_MASK) > frame)
            rest._packed[key] = array("q", held) + presses[begun:]
        return rest

    def is_longer_than(self, size: int) -> bool:
        """Whether its text is, which is quicker to tell than to write it all."""
        lines = (_line(*press) for key in self._packed for press in self._presses_of(key))
        return any(total > size for total in itertools.accumulate(map(len, lines)))

    def _presses_of(self, key: str) -> Iterator[tuple[int, str, int]]:
        return ((press >> _HELD_BITS, key, press & _HELD_MASK) for press in self._packed[key])

    def __str__(self) -> str:
        """The script as a file would hold it."""
        presses = heapq.merge(*map(self._presses_of, self._packed))
        return "".join(itertools.starmap(_line, presses))


def format_presses(presses: Iterable[Press]) -> str:
    return "".join(itertools.starmap(_line, sorted(presses)))


def _line(frame: int, key: str, held: int) -> str:
    return f"{key}@{frame}:{held}\n"


def _parse(text: str, path: Path | None) -> dict[str, "array[int]"]:
    """Each key's presses, packed and in order."""
    presses = {key: array("q") for key in KEYS}
    for token in _TOKEN.finditer(text):
        key, frame, held, stray = token.groups()
        try:
            if stray:
                raise SimulationError(
                    f"cannot read {stray.strip()[:40]!r}; write KEY@FRAME or KEY@FRAME:HELD, "
                    "as in A1@40:10, with numbers of up to 9 digits"
                )
            if key:
                length = int(held or DEFAULT_HELD)
                presses[key if key in presses else key_name(key)].append(
                    int(frame) << _HELD_BITS | length
                )
                if not length:
                    raise SimulationError(
                        f"{key}@{frame}:{held} presses nothing; hold a key 1 frame or more"
                    )
        except SimulationError as error:
            before = text[: token.start()]
            number = 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
            place = f"{path}:{number}" if path else "key script"
            raise SimulationError(f"{place}: {error}") from None
    return {key: array("q", sorted(packed)) for key, packed in presses.items() if packed}
