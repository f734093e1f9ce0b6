"""The host's side of the protocol, written from docs/remote.md alone."""

import struct
import zlib

from studio2.sim import Picture

from .rig import FRAME, KEYS

REPORT_BYTES = 1136


def packet(kind, payload, version=1):
    body = b"S2" + bytes([version]) + kind + payload
    return body + struct.pack("<I", zlib.crc32(body))


def keys(*names, paused=False, version=1):
    bits = sum(1 << KEYS.index(name) for name in names) | paused << 21
    return packet(b"K", bits.to_bytes(3, "little"), version)


def cartridge(pages, tag=b"tag!"):
    image = b"".join(pages.get(page, bytes(256)) for page in [4, 5, 6, 7, *range(10, 16)])
    return packet(b"C", image + struct.pack("<H", sum(1 << page for page in pages)) + tag)


def reports(stream):
    """The tag, picture and sound in each whole packet of a stream that starts at one."""
    found = []
    for start in range(0, len(stream) - REPORT_BYTES + 1, REPORT_BYTES):
        payload = stream[start + 4 :][: REPORT_BYTES - 8]
        assert stream[start:][:REPORT_BYTES] == packet(b"R", payload)
        found.append((payload[:4], Picture(payload[4:1028]), payload[1028:]))
    return found


def load(rig, slot):
    rig.send(cartridge(slot.pages))
    rig.run(7 * FRAME)
