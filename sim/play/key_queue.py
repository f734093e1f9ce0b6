"""Turns key events, which come at any time, into presses of whole frames."""

from collections import deque
from dataclasses import dataclass

# In frames. Cartridges look at the keys about once a frame, and slow ones less often.
SHORTEST_PRESS = 4
SHORTEST_GAP = 2
START_UP = 6  # after power-on or CLEAR, before a cartridge looks at all


@dataclass(eq=False)
class HeldKey:
    """One press. Whoever made it sets `released` when the finger comes off."""

    key: str
    released: bool = False


class KeyQueue:
    """Presses keys in the order they were touched, each long enough to be seen."""

    def __init__(self) -> None:
        self._waiting: deque[HeldKey] = deque()
        self._down: dict[str, tuple[HeldKey, int]] = {}
        self._free_from: dict[str, int] = {}
        self._accepting_from = START_UP

    @property
    def pending_count(self) -> int:
        return len(self._waiting)

    @property
    def pending_keys(self) -> list[str]:
        return [held_key.key for held_key in self._waiting]

    def held_only(self) -> "KeyQueue":
        """For a game that has jumped in time. Only the fingers that are still on keys stay."""
        queue, held_keys = KeyQueue(), (held_key for held_key, _ in self._down.values())
        queue._waiting.extend(
            held_key for held_key in (*held_keys, *self._waiting) if not held_key.released
        )
        return queue

    def press(self, key: str) -> HeldKey:
        self._waiting.append(held_key := HeldKey(key))
        return held_key

    def keys_for(self, frame: int) -> set[str]:
        """The keys down in `frame`. Call it once for each frame, in order."""
        upcoming = self._waiting[0].key if self._waiting else None
        for key, (held_key, start) in list(self._down.items()):
            # A second finger on a held key takes over, or it would block all that follow it.
            if (held_key.released or key == upcoming) and frame - start >= SHORTEST_PRESS:
                del self._down[key]
                self._free_from[key] = frame + SHORTEST_GAP
        if "CLEAR" in self._down:
            self._accepting_from = frame + 1 + START_UP
        if (
            upcoming
            and upcoming not in self._down
            and frame >= max(self._free_from.get(upcoming, 0), self._accepting_from)
        ):
            self._down[upcoming] = (self._waiting.popleft(), frame)
        return set(self._down)
