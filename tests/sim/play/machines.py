"""Machines with unusual ports and clocks."""

import functools

from amaranth.hdl import signed
from amaranth.lib.wiring import In, Out

from examples.vip import Vip
from studio2.sim.design import open_design
from tests.installed import ROOT
from tests.sim.card import Card

from .player import Player

ELF, VIP = f"{ROOT}/examples/elf.py:Elf", f"{ROOT}/examples/vip.py:Vip"
MULTIPLIER = f"{ROOT}/examples/multiplier.py:MultiplyingConsole"
CARD = f"{ROOT}/tests/sim/card.py:Card"

_translated = functools.cache(open_design)


def player_of(design, **options):
    return Player(None, design=_translated(design), **options)


class Patchboard(Card):
    """Slow, with wide ports, many ports, a signed one and one that nothing reads."""

    clock_hz = 1_000
    wide: In(70)
    offset: In(signed(5), init=-2)
    unread: In(3)
    flags: In(1).array(24)
    echo: Out(70)
    keys_b: In(3)

    def elaborate(self, platform):
        m = super().elaborate(platform)
        m.d.comb += self.echo.eq(self.wide)
        return m


class SlowVip(Vip):
    """Six frames a second, with switches and lamps beside its picture."""

    clock_hz = 6 * 29_344
    mode: In(12)
    options: In(1).array(14)
    mode_lamps: Out(12)

    def elaborate(self, platform):
        m = super().elaborate(platform)
        m.d.comb += self.mode_lamps.eq(self.mode)
        return m
