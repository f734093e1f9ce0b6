"""The packet parser, against the protocol in docs/remote.md."""

import functools
import random
import zlib

import numpy as np
import pytest

from studio2.hdl.board.link.command_receiver import CommandReceiver

from .columns import RandomStimulus, assert_outputs, clocks_since, delayed, latched

pytestmark = pytest.mark.slow

HERTZ = 20_000  # a slow clock keeps the timeouts short
GAP, PATIENCE = HERTZ // 100, HERTZ // 4
LATENCY = 3  # clocks from a packet's last byte
SIZES = {b"K": 3, b"C": 2566, b"A": 10}
FIELDS = ("request_fields", "request_fields_1", "request_fields_2")
ONLY_WHILE = {"request_fields": ["request_arrived"]}


def make():
    return CommandReceiver(clock_hz=HERTZ, tag=b"tag!")


def with_crc(body):
    return body + zlib.crc32(body).to_bytes(4, "little")


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def one_crc_bit_wrong(body, bit):
    """Its CRC leaves a remainder that is wrong in just this bit, found by dividing backwards."""
    error = 1 << bit
    for _ in range(32):
        error = (error ^ 0xEDB88320) << 1 | 1 if error >> 31 else error << 1
    packet = body + (zlib.crc32(body) ^ error).to_bytes(4, "little")
    assert zlib.crc32(packet) ^ zlib.crc32(with_crc(body)) == 1 << bit
    return packet


class Host:
    def __init__(self):
        self.chance, self.clock = random.Random(1), 0
        self.bytes = {}  #: By clock.
        self.obeyed = {kind: {} for kind in SIZES}  #: Payloads, by the clock in which they act.

    def body(self, kind):
        return b"S2\1" + kind + self.chance.randbytes(SIZES[kind])

    def send(self, data, *, after=3):
        for byte in data:
            self.clock += after
            self.bytes[self.clock], after = byte, self.chance.choice((3, 4))

    def send_good(self, kind, *, pause_at=0):
        packet = with_crc(body := self.body(kind))
        self.send(packet[:pause_at])
        self.send(packet[pause_at:], after=GAP if pause_at else 3)
        self.obeyed[kind][self.clock + LATENCY] = body[4:]

    def send_bad(self, data):
        """It may have begun a longer packet, which the silence abandons."""
        self.send(data)
        self.clock += GAP

    def column(self, kind, start=0, stop=0):
        """These bytes of each payload, from the clock in which it acts; and those clocks."""
        values, acts = np.zeros(self.clock, int), np.zeros(self.clock, bool)
        for clock, payload in self.obeyed[kind].items():
            values[clock:], acts[clock] = int.from_bytes(payload[start:stop], "little"), True
        return values, acts


@functools.cache
def stimulus():
    host = Host()
    host.clock += 50
    for bit in range(88):
        host.send_bad(flipped(with_crc(host.body(b"K")), bit))
        if bit < 32:  # the CRC is right, for a header that is not
            host.send_bad(with_crc(flipped(host.body(b"KA"[bit % 2 :][:1]), bit)))
            host.send(one_crc_bit_wrong(host.body(b"K"), bit))
        host.send(b"S2\1"[: bit % 4])
        host.send_good(host.chance.choice([b"K", b"A"]))
    for length in range(4, 11):
        host.send_good(b"K", pause_at=length)
        packet = with_crc(host.body(b"K"))
        host.send(packet[:length])
        host.send(packet[length:], after=GAP + 1)
        host.send_bad(packet[:length])
        host.send_good(b"A")
    host.send_bad(flipped(with_crc(host.body(b"C")), 900))
    for _ in range(3):
        host.send_good(b"C")
        for kind in (b"K", b"A") * 3:
            host.send_good(kind)
        host.clock += PATIENCE + 100

    chance = RandomStimulus(1, host.clock)
    valid, payload = np.zeros(host.clock, bool), chance.bits(8)
    valid[list(host.bytes)], payload[list(host.bytes)] = True, list(host.bytes.values())
    address = np.arange(host.clock) * 1031 % 2560
    return host, {"byte_valid": valid, "byte_payload": payload, "upload_address": address}


def test_it_obeys_exactly_the_good_packets(play):
    host, inputs = stimulus()
    seen = play(inputs)

    word, acts = host.column(b"K", 0, 3)
    word *= acts | (clocks_since(acts) <= PATIENCE)
    assert_outputs(seen, keys=word & 0x1F_FFFF, pause=word >> 21 & 1)

    for number, name in enumerate(FIELDS):
        word, acts = host.column(b"A", 4 * number, 4 * number + 4)
        assert_outputs(seen, **{name: word * acts})
    assert_outputs(seen, request_arrived=acts, request_is_fresh=clocks_since(acts) <= PATIENCE)

    (claimed, acts), (tag, _) = host.column(b"C", 2560, 2562), host.column(b"C", 2562, 2566)
    tag = np.where(acts | latched(1, acts), tag, int.from_bytes(b"tag!", "little"))
    assert_outputs(seen, upload_arrived=acts, upload_claimed=claimed, tag=tag)
    clocks, address = np.arange(host.clock), delayed(inputs["upload_address"])
    for clock, payload in host.obeyed[b"C"].items():
        image = np.frombuffer(payload, np.uint8)
        assert_outputs(
            seen, (clock <= clocks) & (clocks < clock + PATIENCE), upload_data=image[address]
        )
