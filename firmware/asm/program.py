"""What the assembler produces."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .source import Line, Token


@dataclass(frozen=True, kw_only=True)
class Program:
    """An assembled cartridge or, if it fills address 0000, system ROM."""

    memory: Mapping[int, int]  #: The byte at each address that the source fills.
    symbols: Mapping[str, int]  #: Labels and constants, spelled as where they are defined.
    labels: Mapping[int, str]  #: The first label at each address that has one.
    sources: Mapping[int, tuple[Path, int]]  #: The file and line whose bytes start at each address.
    files: tuple[Path, ...]  #: The source and all that it includes.
    listing: str
    title: str
    warnings: tuple[str, ...]
    #: For the debugger's names. It is not public.
    assembly: "Assembly | None" = field(default=None, repr=False, compare=False)


class AssembledLine(NamedTuple):
    """A line of source, with its bytes."""

    line: Line
    address: int
    code: bytes
    is_origin: bool  #: It starts a new stretch of memory.
    mnemonic: str = ""
    token: Token | None = None  #: The mnemonic's.


class Assembly(NamedTuple):
    """What each syntax makes of a source."""

    placed: list[AssembledLine]
    symbols: dict[str, int]
    labels: dict[int, str]
    title: str
    may_overlap: bool = False  #: Padding may be written over, and a byte may be repeated.
