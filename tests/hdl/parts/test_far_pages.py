"""A cartridge with pages above 0FFF, as RCA's test cartridges have, at every address."""

import numpy as np
import pytest

from studio2.hdl.consoles.cartridge import CartridgeRom

from .columns import assert_outputs
from .wiring import cartridge_of

pytestmark = pytest.mark.slow

PAGES = cartridge_of(0x40, 4, 7, 0x0A, 0x0F, 0x10, 0x20, 0x27, 0x43, 0x95, 0xFF)
ONLY_WHILE = {"slot_data": ["slot_claimed"]}


def make():
    return CartridgeRom(PAGES)


def test_it_answers_in_its_own_pages_and_no_others(play):
    # As on the bus, an address stays until its byte has come.
    address = np.random.default_rng(1).permutation(0x10000).repeat(2)
    image = b"".join(PAGES.get(page, bytes(256)) for page in range(256))
    seen = play({"slot_address": address})
    assert_outputs(seen, slot_claimed=np.isin(address >> 8, list(PAGES)), slot_present=1)
    assert_outputs(
        seen, np.arange(len(address)) % 2 == 1, slot_data=np.frombuffer(image, np.uint8)[address]
    )
