"""Chooses what of the user's goes into a site. docs/publishing.md has the rules."""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from studio2.firmware import Program
from studio2.firmware.images.names import Names
from studio2.firmware.images.ours import (
    EMPTY_SLOT,
    GAMES,
    SYSTEM_SOURCES,
    built_in,
    our_system_rom,
)
from studio2.hdl.facts import PAGE_SIZE

from ..engine.design import Design
from ..errors import SimulationError
from ..play.card import Card
from ..trace.bench import Bench, Setup
from .design_contents import Image, foreign_roms, private_signals, without_names


class Request(NamedTuple):
    """The game, as the user named it and as it was loaded."""

    setup: Setup
    card: Card | None
    cartridge: str | None
    system_rom: Path | None
    design: str | None


class Selection:
    """All that a site may take from a request. It refuses one that needs a ROM that it may not."""

    def __init__(self, request: Request, *, source: bool, roms: bool) -> None:
        self.setup, self.card = request.setup, request.card
        self.title = "No cartridge" if request.cartridge in (None, EMPTY_SLOT) else "Cartridge"
        self.design_name = ""
        self.design_header = ""  #: The design as C++.
        self.hidden_signals: set[str] = set()
        self.contents: list[str] = []  #: A line for each thing that is published.
        self._request, self._source = request, source
        self._foreign_roms: list[str] = []

        if request.design:
            self._add_design(Design(request.design))
        if self._has_own_cartridge:
            self.contents.append(f"the bytes of the cartridge {request.cartridge}")
            self.title = Path(request.cartridge or "").stem if source else self.title
        if self.setup.system_rom not in (None, *map(our_system_rom, SYSTEM_SOURCES)):
            file = request.system_rom or request.cartridge
            self._foreign_roms.append(f"the system ROM in {file}")
        if self._foreign_roms and not roms:
            allowed = "neither ours nor the design's `program`" if request.design else "not ours"
            raise SimulationError(
                f"the site cannot run without contents that are {allowed}: "
                f"{', '.join(self._foreign_roms)}; if you may distribute them, add --publish roms"
            )
        self.contents += self._foreign_roms
        if self.card:
            self.contents.append("the game's card")
        self._add_sources()

    @property
    def _has_own_cartridge(self) -> bool:
        return self._request.cartridge not in (None, EMPTY_SLOT, *GAMES)

    def _add_design(self, design: Design) -> None:
        # One elaboration is both checked and compiled, as a second could give other contents.
        survey = design.survey()
        self.design_name, self.design_header = design.name, design.header(survey)
        self.title = design.name
        if not self._source:
            self.hidden_signals = private_signals(survey)
            self.design_header = without_names(self.design_header)
        names = "all its signals" if self._source else "its ports"
        self.contents.append(f"the compiled logic of {design.name}, with the names of {names}")

        allowed: list[Image] = [program.memory for program in _our_programs()]
        if design.program:
            allowed.append(design.program.memory)
            self.contents.append("the bytes of its program")
        if self.setup.cartridge:
            pages = self.setup.cartridge.pages.items()
            image = {at: b for n, page in pages for at, b in enumerate(page, n * PAGE_SIZE)}
            allowed.append(image)
        self._foreign_roms += [f"{name} of {design.name}" for name in foreign_roms(survey, allowed)]

    def _add_sources(self) -> None:
        request = self._request
        if not (self._has_own_cartridge or request.system_rom or request.design):
            return
        if self._source:
            ours = {path for program in _our_programs() for path in program.files}
            paths = {path for path, _ in self.setup.names.sources.values()} - ours
            self.contents += [
                f"the source {path}, with its comments and labels" for path in sorted(paths)
            ]
            return
        # Only our own programs' names, wherever the machine holds their bytes.
        bench = Bench(self.setup)
        names = Names.found_in(bench.probe.peek, None, None, None, None, bench.design.family)
        self.setup = dataclasses.replace(self.setup, names=names)


def _our_programs() -> list[Program]:
    return [*(built_in("system", name) for name in SYSTEM_SOURCES), *map(built_in, GAMES)]
