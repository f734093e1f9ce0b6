"""All the files of a site, in memory."""

import itertools
import json
from pathlib import Path

from studio2.firmware.images.consoles import DEFAULT_CONSOLE
from studio2.firmware.images.names import Names
from studio2.firmware.images.ours import GAMES, SYSTEM_SOURCES, our_system_rom
from studio2.hdl.facts import CONSOLES, SLOT_PAGES

from ..engine.design import Design
from ..keys import KeyScript
from ..play.card import Card
from ..trace.bench import Bench, Setup
from . import cards, tables, tour, wasm
from .selection import Selection
from .sources import Sources
from .tables import Table, text_of

PAGE = Path(__file__).with_name("page")
_OWN = "own"  # in place of a console's name, for a model that was made for one game


def make_site(chosen: Selection) -> dict[str, bytes]:
    """By their paths. It opens with that game; unless that is a design, it has all of ours too."""
    site = _Site(chosen)
    first = site.add(chosen.setup, chosen.card, chosen.title)
    stops = []
    for console, game in () if chosen.design_name else itertools.product(SYSTEM_SOURCES, GAMES):
        place = site.add(Setup.load(game, None, KeyScript(), console=console))
        if (console, game) == (DEFAULT_CONSOLE, tour.GAME):
            stops = [tour.table(stop) | place for stop in tour.STOPS]
    contents = {
        "facts": tables.common(),
        "machines": site.machines,
        "games": site.games,
        "first": first["on"],
        "cards": cards.known(),
        "unknownCard": cards.unknown(),
        "sources": site.sources.files,
        "tour": stops,
    }
    paths = (path for path in PAGE.rglob("*") if path.suffix in (".html", ".css", ".js", ".svg"))
    page = {path.relative_to(PAGE).as_posix(): path.read_bytes() for path in sorted(paths)}
    return page | site.models | {"site.json": json.dumps(contents, separators=(",", ":")).encode()}


class _Site:
    def __init__(self, chosen: Selection) -> None:
        self._chosen = chosen
        self.machines: dict[str, Table] = {}
        self.games: list[Table] = []
        self.models: dict[str, bytes] = {}
        self.sources = Sources()

    def add(self, setup: Setup, card: Card | None = None, title: str = "") -> Table:
        """Returns where it is. The same game on another console joins its entry."""
        pages = setup.cartridge.pages if setup.cartridge else {}
        name = self._machine(setup)
        own_title = setup.cartridge.title if setup.cartridge else ""
        found = cards.table(card) if card else cards.ours(own_title) or cards.unknown()
        game = {
            "title": found["title"] or own_title or title,
            "card": found,
            "pages": setup.cartridge and {number: text_of(page) for number, page in pages.items()},
        }
        fitting = self._fitting(setup.system_rom, setup.names)
        for number, entry in enumerate([*self.games, game | {"on": {}}]):
            if entry | game == entry and entry["on"].setdefault(name, fitting) == fitting:
                self.games[number : number + 1] = [entry]
                break
        return {"game": number, "on": name}

    def _fitting(self, system_rom: bytes | None, names: Names) -> Table:
        return {"systemRom": system_rom and text_of(system_rom), "names": self.sources.table(names)}

    def _machine(self, setup: Setup) -> str:
        assert setup.design
        design = self._chosen.design_name
        family, pages = setup.design.description.family, {}
        if setup.cartridge and max(setup.cartridge.pages, default=0) >= SLOT_PAGES:
            pages = dict(setup.cartridge.pages)
        name = _OWN if design or pages else family
        if name in self.machines:
            return name
        header = self._chosen.design_header or Design.console(family, pages).header()
        self.models[f"{name}.wasm"] = wasm.compiled(header)
        title = design or CONSOLES[family].title
        table = tables.machine(Bench(setup), title, self._chosen.hidden_signals)
        # What a cartridge that is opened in the page runs with.
        system_rom, names = setup.system_rom, Names()
        if name in SYSTEM_SOURCES:
            system_rom = our_system_rom(name)
            names = Names("any.st2", console=name)
        self.machines[name] = table | {"bare": self._fitting(system_rom, names)}
        return name
