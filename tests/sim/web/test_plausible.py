"""The page and the loader refuse the same raw files as not cartridges."""

import random

import pytest

from studio2.firmware.images.formats import read_raw
from studio2.firmware.images.raw_detection import startup_error

pytestmark = pytest.mark.slow

JUDGE = """async (files) => {
  const { canStart } = await import("./js/files/cartridge-detection.js");
  return files.map((bytes) => canStart((address) => bytes[address - 0x400]));
}"""


def test_both_judge_any_start_alike(visit):
    chance = random.Random(1)
    files = [chance.randbytes(chance.choice([1, 2, 3, 9, 130])) for _ in range(3000)]
    files += [bytes([0xF1, low, 4, 0]) for low in range(256)]
    expected = [startup_error(read_raw(file), len(file)) is None for file in files]
    assert visit().page.evaluate(JUDGE, list(map(list, files))) == expected
    assert 500 < sum(expected) < 2500
