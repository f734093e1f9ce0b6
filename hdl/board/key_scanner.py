"""Real keypads and buttons: scanned, synchronised and debounced."""

from fractions import Fraction

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from ..spec import KEYS
from .timers import fractional_strobe

# Two telephone keypads side by side. B's * and # start games, so that it can be used alone.
MATRIX = (
    ("A1", "A2", "A3", "B1", "B2", "B3"),
    ("A4", "A5", "A6", "B4", "B5", "B6"),
    ("A7", "A8", "A9", "B7", "B8", "B9"),
    (None, "A0", None, "A1", "B0", "A2"),
)
ROWS, COLUMNS = len(MATRIX), len(MATRIX[0])

_STEP_SECONDS = 250e-6  # ample for a weak pull-up to raise a metre of wire
_DEBOUNCE_SCANS = 8  # of five steps each: 10 ms


class KeyScanner(wiring.Component):
    """A key changes once it has read differently in eight scans running."""

    rows: Out(ROWS)  #: Pull this row low; leave the others floating.
    columns: In(COLUMNS)  #: This column is low. Asynchronous.
    buttons: In(len(KEYS))  #: Keys with a pin of their own. Asynchronous.
    down: Out(len(KEYS))

    def __init__(self, *, clock_hz: float) -> None:
        self._step_clocks = round(clock_hz * _STEP_SECONDS)
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        columns, buttons = Signal(COLUMNS), Signal(len(KEYS))
        m.submodules.synchroniser = FFSynchronizer(
            Cat(self.columns, self.buttons), Cat(columns, buttons)
        )
        step = fractional_strobe(m, Fraction(1, self._step_clocks), "step")

        # Every fifth step drives no row. A column that is low even then is shorted, or has
        # something else on its pin, and would otherwise hold four keys down for ever.
        resting = self.rows == 0
        faulty, closed = Signal(COLUMNS), Signal(len(KEYS))
        with m.If(step):
            m.d.sync += self.rows.eq(Cat(resting, self.rows))
            with m.If(resting):
                m.d.sync += [faulty.eq(columns), closed.eq(buttons)]
            for row, names in zip(self.rows, MATRIX, strict=True):
                for column, name in zip(columns & ~faulty, names, strict=True):
                    if name:
                        with m.If(row & column):
                            m.d.sync += closed[KEYS.index(name)].eq(1)

        with m.If(step & resting):
            for name, now, down in zip(KEYS, closed, self.down, strict=True):
                scans = Signal(range(_DEBOUNCE_SCANS), name=f"scans_{name}")
                m.d.sync += scans.eq(0)
                with m.If((now != down) & (scans == _DEBOUNCE_SCANS - 1)):
                    m.d.sync += down.eq(now)
                with m.Elif(now != down):
                    m.d.sync += scans.eq(scans + 1)
        return m
