"""Labels and constants. A constant may use names that are defined further down."""

import difflib
from dataclasses import dataclass
from typing import NamedTuple

from .expression import evaluate
from .opcodes import REGISTERS
from .source import Diagnostics, Line, SourceError, Token

_MAX_NAMES_SEARCHED = 2000


class Location(NamedTuple):
    """What an expression needs to know about where it stands."""

    line: Line
    address: int
    scope: str  # the label that owns names starting with a dot


@dataclass
class _Symbol:
    name: str
    place: Location
    definition: list[Token]
    value: int | None = None


class _UnresolvedConstant(Exception):
    """Evaluation met a constant whose value has to be worked out first."""

    def __init__(self, key: str) -> None:
        self.key = key


class SymbolResolver:
    def __init__(self, report: Diagnostics) -> None:
        self._report = report
        self._symbols: dict[str, _Symbol] = {}
        self._failed: dict[str, SourceError] = {}
        #: Set once every name is defined: from then on a failure is final, and is remembered.
        self.complete = False
        self._used: set[str] = set()

    def define(self, name: Token, place: Location, definition: list[Token] | None = None) -> None:
        """Adds a constant, or with no `definition` a label."""
        full_name = _full_name(name, place)
        if earlier := self._symbols.get(full_name.upper()):
            # A constant may be marked again as a label at that very address.
            if (
                earlier.definition
                and not definition
                and self._value_or_none(name, place) == place.address
            ):
                return
            line = earlier.place.line
            raise SourceError(f"{name.text} is already defined at {line.path}:{line.number}", name)
        value = None if definition else place.address
        self._symbols[full_name.upper()] = _Symbol(full_name, place, definition or [], value)

    def _value_or_none(self, name: Token, place: Location) -> int | None:
        try:
            return self.evaluate([name], place)
        except SourceError:
            return None

    def is_defined(self, name: Token, place: Location) -> bool:
        return _full_name(name, place).upper() in self._symbols

    def is_used(self, name: Token, place: Location) -> bool:
        """By any expression so far."""
        return _full_name(name, place).upper() in self._used

    def values(self) -> dict[str, int]:
        return {s.name: s.value for s in self._symbols.values() if s.value is not None}

    def labels(self) -> dict[int, str]:
        """Without those that macros make for themselves."""
        labels = (s for s in reversed(self._symbols.values()) if not s.definition)
        return {s.place.address: s.name for s in labels if "@" not in s.name}

    def evaluate(self, tokens: list[Token], place: Location) -> int:
        while True:
            try:
                return self._evaluate_once(tokens, place)
            except _UnresolvedConstant as needs:
                self._resolve(needs.key)

    def _evaluate_once(self, tokens: list[Token], place: Location) -> int:
        def look_up(token: Token) -> int:
            key = _full_name(token, place).upper()
            if symbol := self._symbols.get(key):
                self._used.add(key)
                if symbol.value is None:
                    raise _UnresolvedConstant(key)
                return symbol.value
            if key in REGISTERS:
                return REGISTERS[key]
            raise SourceError(f"unknown name {token.text}; {self._suggestion(key)}", token)

        return evaluate(tokens, place.address, look_up, lambda f: self._report.warn(place.line, f))

    def _resolve(self, key: str) -> None:
        """Works a constant out with an explicit stack, since chains of them can be long."""
        waiting = {key: None}
        try:
            while waiting:
                key = next(reversed(waiting))
                if key in self._failed:
                    raise self._failed[key]
                symbol = self._symbols[key]
                try:
                    symbol.value = self._evaluate_once(symbol.definition, symbol.place)
                    del waiting[key]
                except _UnresolvedConstant as needs:
                    if needs.key in waiting:
                        raise SourceError(f"{symbol.name} is defined in terms of itself") from None
                    waiting[needs.key] = None
        except SourceError as fault:
            if self.complete:
                self._failed.update(dict.fromkeys(waiting, fault))
            raise

    def _suggestion(self, key: str) -> str:
        if not self.complete:
            return "this directive needs it defined on an earlier line"
        if len(self._symbols) <= _MAX_NAMES_SEARCHED:
            for match in difflib.get_close_matches(key, self._symbols, n=1, cutoff=0.8):
                return f"did you mean {self._symbols[match].name}?"
        return "define it or correct the spelling"


def _full_name(name: Token, place: Location) -> str:
    return place.scope + name.text if name.text.startswith(".") else name.text
