"""Turns key events, which come at any time, into presses of whole frames."""

from collections import deque
from dataclasses import dataclass

# In frames. Cartridges look at the keys about once a frame, and slow ones less often.
SHORTEST_PRESS = 4
SHORTEST_GAP = 2
START_UP = 6  # after power-on or CLEAR, before a cartridge looks at all


@dataclass(eq=False)
class Touch:
    """One press. Whoever made it sets `lifted` when the finger comes off."""

    key: str
    lifted: bool = False


class KeyQueue:
    """Presses keys in the order they were touched, each long enough to be seen."""

    def __init__(self) -> None:
        self._waiting: deque[Touch] = deque()
        self._down: dict[str, tuple[Touch, int]] = {}
        self._free_from: dict[str, int] = {}
        self._listening_from = START_UP

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def upcoming(self) -> list[str]:
        return [touch.key for touch in self._waiting]

    def afresh(self) -> "KeyQueue":
        """For a game that has jumped in time. Only the fingers that are still on keys stay."""
        fingers, touches = KeyQueue(), (touch for touch, _ in self._down.values())
        fingers._waiting.extend(touch for touch in (*touches, *self._waiting) if not touch.lifted)
        return fingers

    def touch(self, key: str) -> Touch:
        self._waiting.append(touch := Touch(key))
        return touch

    def keys_for(self, frame: int) -> set[str]:
        """The keys down in `frame`. Call it once for each frame, in order."""
        upcoming = self._waiting[0].key if self._waiting else None
        for key, (touch, start) in list(self._down.items()):
            # A second finger on a held key takes over, or it would block all that follow it.
            if (touch.lifted or key == upcoming) and frame - start >= SHORTEST_PRESS:
                del self._down[key]
                self._free_from[key] = frame + SHORTEST_GAP
        if "CLEAR" in self._down:
            self._listening_from = frame + 1 + START_UP
        if (
            upcoming
            and upcoming not in self._down
            and frame >= max(self._free_from.get(upcoming, 0), self._listening_from)
        ):
            self._down[upcoming] = (self._waiting.popleft(), frame)
        return set(self._down)
