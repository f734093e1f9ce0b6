"""Arrays with a value for each clock."""

import numpy as np


class RandomStimulus:
    def __init__(self, seed, clocks):
        self.generator, self._clocks = np.random.default_rng(seed), clocks

    def bits(self, width):
        return self.generator.integers(1 << width, size=self._clocks)

    def events(self, rate):
        return self.generator.random(self._clocks) < rate


def delayed(values, clocks=1, *, first=0):
    return np.concatenate([np.full(clocks, first, values.dtype), values[:-clocks]])


def latched(values, when, *, first=0):
    """What a register holds that takes `values` at the end of the clocks `when`."""
    last = np.maximum.accumulate(np.where(when, np.arange(len(when)), -1))
    return delayed(np.where(last < 0, first, np.broadcast_to(values, len(when))[last]), first=first)


def clocks_since(events):
    """The clocks since the last of `events` before this one; a great many if there is none."""
    clocks = np.arange(len(events))
    return clocks - latched(clocks, events, first=-(1 << 40))


def assert_outputs(seen, where=True, **expected):
    """Fails at the first clock in which an output is not as expected."""
    assert np.any(where)
    for name, values in expected.items():
        wrong = (seen[name] != values) & where
        if wrong.any():
            clock = wrong.argmax()
            wanted = int(np.broadcast_to(values, len(wrong))[clock])
            raise AssertionError(f"clock {clock}: {name} is {seen[name][clock]:X}, not {wanted:X}")
