"""Test vectors: a chip's inputs in every clock, and the outputs that a model expects."""

import bisect
from array import array


class Pins:
    """Packs named pins into one word."""

    def __init__(self, **widths):
        self.widths, self.offsets = widths, {}
        for name in widths:
            self.offsets[name] = sum(widths[earlier] for earlier in self.offsets)

    def pack(self, **values):
        return sum(value << self.offsets[name] for name, value in values.items())

    def unpack(self, word):
        return {name: (word & self.mask(name)) >> self.offsets[name] for name in self.widths}

    def mask(self, *names):
        return self.pack(**{name: (1 << self.widths[name]) - 1 for name in names or self.widths})


class Vectors:
    def __init__(self, inputs, outputs, seed):
        self.input_pins, self.output_pins, self.seed = inputs, outputs, seed
        self.inputs, self.expected, self.defined = array("I"), array("I"), array("I")
        self.covered = set()
        self._starts, self._labels = [], []

    def __len__(self):
        return len(self.inputs)

    def label(self, text):
        """Names the clocks that follow, for `check`."""
        self._starts.append(len(self))
        self._labels.append(text)

    def add(self, inputs, expected, defined):
        self.inputs.append(inputs)
        self.expected.append(expected)
        self.defined.append(defined)

    def check(self, clock, outputs):
        """Fails, saying where and on which pins, if `outputs` is wrong for that clock."""
        if (outputs ^ self.expected[clock]) & self.defined[clock]:
            place = bisect.bisect_right(self._starts, clock) - 1
            seen = self.output_pins.unpack(outputs & self.defined[clock])
            wanted = self.output_pins.unpack(self.expected[clock] & self.defined[clock])
            faults = [
                f"{pin} is {seen[pin]:X}, not {wanted[pin]:X}"
                for pin in seen
                if seen[pin] != wanted[pin]
            ]
            raise AssertionError(
                f"seed {self.seed}, cycle {place} ({self._labels[place]}), "
                f"clock {clock - self._starts[place]}: {'; '.join(faults)}"
            )
