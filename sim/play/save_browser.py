"""Steps through a game's saves. Each is loaded as it is reached, so its own picture shows."""

import time

from ..errors import SimulationError
from ..history.progress import Progress
from .game_history import GameHistory
from .key_labels import KeyLabels
from .saved_games import Save


class SaveBrowser:
    def __init__(self, history: GameHistory, saves: list[Save]) -> None:
        self._history, self._saves, self._index = history, saves, -1
        self.caption = ""

    def step(self, by: int, progress: Progress) -> None:
        """To an older save, or a newer one, and round again."""
        self._index = (self._index + by) % len(self._saves)
        save, place = self._saves[self._index], f"{self._index + 1} of {len(self._saves)}"
        try:
            note = self._history.load(save, progress)
        except SimulationError as error:
            self.caption = f"{place}: {error}"
            return
        machine = self._history.machine
        length = play_time(machine.frame, machine.spec.frame_rate)
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(save.time))
        kind = "Quick save" if save.is_quick else "Game"
        self.caption = f"{kind} {place}: {when}, {length} long" + f". {note}" * bool(note)

    @staticmethod
    def hint(labels: KeyLabels, *, has_keys: bool) -> list[str]:
        older, newer, start = map(labels.name_of, ("resume", "right", "start"))
        return [
            f"{start}{' or a game key' * has_keys} plays on.",
            f"{older} shows an older save, and {newer} a newer one.",
        ]


def play_time(frames: int, frame_rate: float) -> str:
    seconds = int(frames / frame_rate)
    return f"{seconds // 60}:{seconds % 60:02}"
