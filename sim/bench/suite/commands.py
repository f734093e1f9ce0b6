"""A board's packet parser, against the protocol in docs/remote.md."""

import random
import zlib
from typing import Any

import cocotb

from .. import Bench
from ..tops import PART_HZ, TAG

_MS = PART_HZ // 1000
_BYTE_CLOCKS = 4  # the wire's is 250


def _packet(kind: bytes, payload: bytes, version: int = 1) -> bytes:
    body = b"S2" + bytes([version]) + kind + payload
    return body + zlib.crc32(body).to_bytes(4, "little")


def _keys(word: int, version: int = 1) -> bytes:
    return _packet(b"K", word.to_bytes(3, "little"), version)


async def _start(dut: Any) -> Bench:
    return await Bench.start(dut, byte_valid=0, byte_payload=0, upload_address=0)


async def _send(bench: Bench, data: bytes) -> None:
    for byte in data:
        await bench.run(1, byte_valid=1, byte_payload=byte)
        await bench.run(_BYTE_CLOCKS - 1, byte_valid=0)
    await bench.run(2)


@cocotb.test()
async def each_key_has_its_bit_and_lasts_250_ms(dut: Any) -> None:
    bench = await _start(dut)
    for bit in range(22):
        await _send(bench, _keys(1 << bit))
        assert bench.read("keys") | bench.read("pause") << 21 == 1 << bit
    await _send(bench, _keys(0x3FFFFF))
    await bench.run(249 * _MS)
    assert bench.read("keys") and bench.read("pause")
    await bench.run(2 * _MS)
    assert not bench.read("keys") and not bench.read("pause")


@cocotb.test()
async def no_damaged_packet_is_obeyed_and_the_next_good_one_is(dut: Any) -> None:
    bench, good = await _start(dut), _keys(0x12345)
    number = int.from_bytes(good, "big")
    flips = [(number ^ 1 << bit).to_bytes(len(good), "big") for bit in range(8 * len(good))]
    for damaged in [*flips, _keys(0x12345, version=2)]:
        await _send(bench, damaged)
        assert not bench.read("keys")
        await bench.run(11 * _MS * (damaged[3:4] in b"CA"))  # it waits for a longer payload
    for length in range(4, len(good)):  # a pause of 10 ms abandons a packet, and 9 ms does not
        for pause, expected in ((11, 0), (9, 0x12345)):
            await _send(bench, _keys(0) + good[:length])
            await bench.run(pause * _MS)
            await _send(bench, good[length:])
            assert bench.read("keys") == expected
    await _send(bench, _keys(0) + b"SS2S2\1" + good)
    assert bench.read("keys") == 0x12345


@cocotb.test()
async def a_cartridge_and_a_request_arrive_whole(dut: Any) -> None:
    bench, image, request = await _start(dut), random.randbytes(2560), random.randbytes(10)
    arrivals: list[tuple[str, int]] = []
    for name, value in (("upload", "upload_claimed"), ("request", "request_fields")):

        def note(_: int, level: int, name: str = name, value: str = value) -> None:
            arrivals.extend([(name, bench.read(value))] * level)

        bench.on_each_change(f"{name}_arrived", note)
    assert bench.read("tag").to_bytes(4, "little") == TAG and not bench.read("request_is_fresh")
    await _send(bench, _packet(b"C", image + b"\xf0\x5c" + b"next") + _packet(b"A", request))
    assert arrivals == [("upload", 0x5CF0), ("request", int.from_bytes(request, "little"))]
    assert bench.read("tag").to_bytes(4, "little") == b"next" and bench.read("request_is_fresh")
    for address, byte in enumerate(image):
        await bench.run(1, upload_address=address)
        assert bench.read("upload_data") == byte
    await bench.run(251 * _MS - len(image))
    assert not bench.read("request_is_fresh") and not bench.read("keys")
