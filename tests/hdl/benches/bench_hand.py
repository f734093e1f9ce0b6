"""A whole hand of the game in `GAME`, by a player that checks the picture against the rules."""

import os

import cocotb
from cocotb.task import bridge, resume

from studio2.hdl.spec import FRAME_CLOCKS
from studio2.sim import Frame
from studio2.sim.bench import Bench, Keypads, Loudspeaker, Television
from tests.firmware.blackjack import table
from tests.firmware.blackjack.players import PLAYERS


class Pins:
    """What the players need of a `Machine`. They run in a thread, and have no way to the RAM."""

    def __init__(self, bench):
        self._bench, self._keypads = bench, Keypads(bench)
        self._television, self._loudspeaker = Television(bench), Loudspeaker(bench)

    @resume
    async def press(self, *keys):
        self._keypads.press(*keys)

    @resume
    async def release(self, *keys):
        self._keypads.release(*keys)

    @property
    def picture(self):
        return self._television.picture

    @resume
    async def run_frame(self):
        is_clearing = "CLEAR" in self._keypads._down  # and so there is no sync
        await (self._bench.run(FRAME_CLOCKS) if is_clearing else self._television.frames())
        sound = b"\1" * self._loudspeaker.is_sounding
        return Frame(number=self._television.frame - 1, picture=self.picture, sound=sound)


@cocotb.test()
async def a_hand_follows_the_rules(dut):
    pins = Pins(await Bench.start(dut))
    table.Machine = lambda game: pins

    @bridge
    def play():
        player = PLAYERS[os.environ["GAME"]](seed=8)
        player.play(1)
        return player.table.until(lambda view: True).dealer

    dealer = await play()
    cocotb.log.info(f"{pins._television.frame} frames: the dealer has {dealer}")
    assert "?" not in dealer, "choose a seed with which the dealer has to play"
