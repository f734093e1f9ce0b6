"""The loader, which puts an upload's bytes in pages 04-07 and 0A-0F (docs/remote.md)."""

import numpy as np
import pytest

from studio2.hdl.board.link.cartridge_loader import CartridgeLoader

from .columns import RandomStimulus, assert_outputs, delayed

pytestmark = pytest.mark.slow

PAGES = np.array([4, 5, 6, 7, 0x0A, 0x0B, 0x0C, 0x0D, 0x0E, 0x0F])
CLOCKS = 30_000
ONLY_WHILE = {f"load_{name}": ["load_write"] for name in ("address", "data", "claimed", "present")}

make = CartridgeLoader


def test_each_upload_is_copied_once_with_its_claims(play):
    chance = RandomStimulus(1, CLOCKS)
    ce = chance.events(0.5)
    ce &= ~delayed(ce)
    data, arrived = chance.bits(8), np.isin(np.arange(CLOCKS), (100, CLOCKS // 2))
    mask = np.where(chance.events(0.5), chance.bits(16), 1 << chance.bits(4) >> chance.bits(3))

    source, write = np.zeros(CLOCKS, int), np.zeros(CLOCKS, bool)
    for start in np.flatnonzero(arrived) + 1:
        copied = delayed(np.cumsum(ce[start:]))
        write[start:], source[start:] = copied < 2560, copied * (copied < 2560)
    arrived |= write & ~ce & chance.events(0.1)  # a copy that has begun goes on
    seen = play({"ce": ce, "upload_arrived": arrived, "upload_claimed": mask, "upload_data": data})
    page = PAGES[source >> 8]
    assert_outputs(seen, load_write=write, upload_address=source)
    assert_outputs(seen, load_address=write * (page << 8 | source & 0xFF), load_data=write * data)
    assert_outputs(seen, load_claimed=write & mask >> page, load_present=write & (mask != 0))
