"""Keeps a game in progress in a file that only ever gets more of that same game."""

import contextlib
import dataclasses
from pathlib import Path

from studio2.files.errors import UserError

from ..simulation import Simulation
from .saved_games import SavedGames


def player_state(machine: Simulation) -> bytes:
    """With no key held, since none will be down when it is loaded."""
    return dataclasses.replace(machine.to_state(), held=0).encode()


class Autosave:
    """`source` is a save that holds the game as it is now."""

    def __init__(self, machine: Simulation, games: SavedGames, source: Path | None = None) -> None:
        self._machine, self._games = machine, games
        self.path = source  #: Where the game was last saved.
        self._is_own = False
        self._saved_at = source and self._progress()

    def save(self) -> Path | None:
        """Gives the file that holds the game, unless no key has been pressed since power-on."""
        if not self._machine.timeline.position:
            return None
        if not (self.path and self._saved_at == self._progress() and self.path.exists()):
            if not (self.path and self._is_own):
                self.path, self._is_own = self._games.new_path(quick=False), True
            self._games.write(self.path, player_state(self._machine))
            self._saved_at = self._progress()
        return self.path

    def save_quietly(self) -> None:
        """The regular saves report any failure, and `SavedGames` keeps what it could not write."""
        with contextlib.suppress(UserError):
            self.save()

    def _progress(self) -> tuple[int, int]:
        return self._machine.clocks, self._machine.timeline.position
