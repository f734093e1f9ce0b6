"""All the files of a site, in memory."""

import itertools
import json
from pathlib import Path

from studio2.firmware.images.builtin_roms import GAMES, SYSTEM_SOURCES, builtin_system_rom
from studio2.firmware.images.symbol_table import SymbolTable
from studio2.hdl.spec import DEFAULT_CONSOLE

from ..config import RunConfig, make_config
from ..play.card import Card
from ..trace.probed_simulation import ProbedSimulation
from . import cards, tables, tour, wasm
from .selection import Selection
from .sources import Sources
from .tables import Table, text_of

PAGE = Path(__file__).with_name("page")
_OWN = "own"  # in place of a console's name, for a model that was made for one game


def make_site(chosen: Selection) -> dict[str, bytes]:
    """By their paths. It opens with that game; unless that is a design, it has all of ours too."""
    site = _Site(chosen)
    first = site.add(chosen.config, chosen.symbols, chosen.card, chosen.title)
    stops = []
    for console, game in itertools.product(SYSTEM_SOURCES, GAMES if chosen.has_our_games else ()):
        config = make_config(game, console=console)
        place = site.add(config, config.find_symbols())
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

    def add(
        self, config: RunConfig, symbols: SymbolTable, card: Card | None = None, title: str = ""
    ) -> Table:
        """Returns where it is. The same game on another console joins its entry."""
        (cartridge, system_rom), pages = config.roms, config.roms.pages
        name = self._machine(config, symbols)
        own_title = cartridge.title if cartridge else ""
        found = cards.table(card) if card else cards.ours(own_title) or cards.unknown()
        game = {
            "title": found["title"] or own_title or title,
            "card": found,
            "pages": cartridge and {number: text_of(page) for number, page in pages.items()},
        }
        firmware = self._firmware(system_rom, symbols)
        for number, entry in enumerate([*self.games, game | {"on": {}}]):
            if entry | game == entry and entry["on"].setdefault(name, firmware) == firmware:
                self.games[number : number + 1] = [entry]
                break
        return {"game": number, "on": name}

    def _firmware(self, system_rom: bytes | None, names: SymbolTable) -> Table:
        return {"systemRom": system_rom and text_of(system_rom), "names": self.sources.table(names)}

    def _machine(self, config: RunConfig, symbols: SymbolTable) -> str:
        is_chosen, spec = config is self._chosen.config, config.spec
        is_plain = not (config.loads or any(each.data for each in config.compiled.initial_memories))
        name = spec.name if self._chosen.has_our_games and (is_plain or not is_chosen) else _OWN
        if name in self.machines:
            return name
        header = self._chosen.header if is_chosen else config.design.translation.header
        self.models[f"{name}.wasm"] = wasm.compiled(header)
        table = tables.machine(ProbedSimulation(config, symbols), self._chosen.hidden_signals)
        # What a cartridge that is opened in the page runs with.
        system_rom, names = config.roms.system_rom, SymbolTable()
        if name in SYSTEM_SOURCES:
            system_rom = builtin_system_rom(name)
            names = SymbolTable("any.st2", console=name)
        self.machines[name] = table | {"bare": self._firmware(system_rom, names)}
        return name
