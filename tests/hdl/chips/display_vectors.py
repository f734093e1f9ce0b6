"""Bus cycles for the 1861, and its outputs according to datasheet figures 2 and 4 and table I.

It shares no code with hdl/. The state codes are random, so lines of both lengths occur.
"""

import itertools
import random

from .vectors import Pins, Vectors

INPUTS = Pins(rst=1, ce=1, reset_n=1, tpa=1, tpb=1, sc=2, di=8, disp_on=1, disp_off=1)
OUTPUTS = Pins(clear_n=1, int_n=1, dmao_n=1, efx_n=1, comp_sync_n=1, video=1)
ALL = OUTPUTS.mask()
EXECUTE, DMA = 1, 2


def generate(seed, frames):
    """Short runs that end in a reset, then `frames` whole frames, then a reset in each region."""
    chip = _Display(seed)
    for lines in (0, 0, 1, 17, 262 * frames + 1, *(76, 78, 80, 204)[: frames - 1], 1):
        chip.run_lines(lines)
    return chip.vectors


class _Display:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.vectors = Vectors(INPUTS, OUTPUTS, seed)
        self.on = self.off_pin = self.shifter = 0

    def run_lines(self, lines):
        chance = self.random.random
        count = last_count = line = 0
        stop = self.random.randrange(3, 10) * 8 + self.random.randrange(8)
        while True:
            self.vectors.label(f"line {line % 262}, count {count}")
            sc = EXECUTE if count == 0 and chance() < 0.7 else self.random.randrange(4)
            for clock in range(8):
                # TPA, in clock 1, steps the count that times sync and the DMA request.
                timing = count if clock else last_count
                beam = (line % 262, count == 0 or timing == 0, 2 <= timing <= 9)
                if line == lines and 8 * count + clock >= stop:
                    return self.reset(beam)
                self.clock(beam, sc, clock)
            self.vectors.covered.add(("state", count, sc))
            last_count, count = count, 2 if count == 0 and sc != EXECUTE else (count + 1) % 14
            line += count == 0

    def outputs(self, line, hsync, dma_time):
        return OUTPUTS.pack(
            clear_n=1,
            int_n=not (self.on and line in (78, 79)),
            dmao_n=not (self.on and 80 <= line <= 207 and dma_time),
            efx_n=not (76 <= line <= 79 or 204 <= line <= 207),
            comp_sync_n=hsync == (line <= 15),
            video=self.shifter >> 7,
        )

    def clock(self, beam, sc, clock):
        """One clock of a cycle; more if the CPU pauses in it."""
        chance, cover = self.random.random, self.vectors.covered.add
        defined = ALL
        while True:
            pins = {"tpa": clock == 1, "tpb": clock == 7, "sc": sc, "reset_n": 1}
            if chance() < 0.01:
                cover(("disabled", clock))
                ignored = self.random.getrandbits(10) << INPUTS.offsets["di"]
                self.vectors.add(INPUTS.pack(**pins) | ignored, self.outputs(*beam), defined)
            di, on = self.random.randrange(256), chance() < (0.2 if self.off_pin else 0.01)
            off = chance() < (0.7 if self.off_pin else 0.008)
            word = INPUTS.pack(ce=1, di=di, disp_on=on, disp_off=off, **pins)
            self.vectors.add(word, self.outputs(*beam), defined)

            cover(("line", beam[0], self.on))
            cover(("switch", self.on, on, self.off_pin, off))
            self.shifter = di if clock == 7 and sc == DMA and self.on else self.shifter * 2 % 256
            self.on = on or (self.on and not (off and not self.off_pin))
            self.off_pin = off
            if chance() > 0.02:
                return
            cover(("pause", clock))
            if clock == 7:  # the datasheet does not say which edge of a long TPB starts a line
                defined = OUTPUTS.mask("clear_n", "dmao_n", "video")

    def reset(self, beam):
        self.vectors.label("reset")
        self.vectors.covered.add(("reset", beam[0]))
        if self.random.random() < 0.3:
            self.vectors.covered.add(("rst",))
            self.vectors.add(INPUTS.pack(rst=1, reset_n=1, disp_off=1), 0, 0)
            self.shifter = self.off_pin = 0
        else:
            for _ in range(self.random.randint(1, 9)):
                self.off_pin = self.random.randrange(2)
                word = INPUTS.pack(ce=1, disp_on=self.random.randrange(2), disp_off=self.off_pin)
                idle = OUTPUTS.pack(int_n=1, dmao_n=1, efx_n=1, comp_sync_n=1)
                self.vectors.add(word, idle | OUTPUTS.pack(video=self.shifter >> 7), ALL)
                self.shifter = self.shifter * 2 % 256
        self.on = 0


def coverage_goals():
    product, either = itertools.product, (False, True)
    return {
        *product(["line"], range(262), either),
        *product(["state"], range(14), range(4)),
        *product(["switch"], either, either, either, either),
        *product(["pause", "disabled"], range(8)),
        *product(["reset"], (0, 1, 17, 76, 78, 80, 204)),
        ("rst",),
    }
