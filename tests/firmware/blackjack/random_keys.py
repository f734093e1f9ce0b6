"""Random key scripts for our games."""

import random

_KEYS = [f"{pad}{number}" for pad in "AB" for number in range(10)]
# Weights, where they are not 1. Reckless play ends games, and rare restarts let hands finish.
_HABITS = {
    "blackjack": {"A9": 30, "B9": 30, "A1": 6, "B1": 6, "A2": 4, "B2": 4},
    "blackjack-paddle": {"A1": 0.1, "A2": 0.02, "A4": 0.2, "A6": 0.2, "B2": 3, "B5": 3, "B8": 3},
}


def random_script(game, seed, frames):
    """Taps, holds and fistfuls of keys from frame 0. Odd seeds press CLEAR too."""
    chance = random.Random(seed).random  # the one method that Python keeps the same

    def pick(items):
        return items[int(chance() * len(items))]

    keys = [key for key in _KEYS for _ in range(round(50 * _HABITS[game].get(key, 1)))]
    busy, items, starts = (0.5, 0.25, 0.1)[seed % 3], [], [0]
    for frame in range(frames):
        if seed % 2 and chance() < 1 / 1200:
            items.append(f"CLEAR@{frame}:{pick([1, 2, 9])}")
            starts.append(frame)
        if chance() < busy:
            for _ in range(pick([1] * 20 + [2, 2, 4, 12])):
                items.append(f"{pick(keys)}@{frame}:{pick([1, 1, 2, 2, 3, 6] * 4 + [40])}")
    for start in starts:  # the start-up's own timing shows only if keys move during it
        items += [f"{pick(_KEYS)}@{start + n // 2}:{pick([1, 2])}" for n in range(24)]
    return ",".join(items)
