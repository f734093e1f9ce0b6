"""The host's end of a board's serial cable. docs/remote.md describes the protocol."""

import contextlib
import errno
import time

import serial
from serial.tools import list_ports

from studio2.firmware import Cartridge
from studio2.hdl.board import protocol
from studio2.hdl.board.protocol import CARTRIDGE, KEYS, PAYLOAD_BYTES, REPORT, TAG_BYTES
from studio2.hdl.facts import PICTURE_BYTES

from .errors import BoardError

_PATIENCE = 3  # seconds without a report
_READ_SECONDS = 0.1
_UPLOAD_TRIES, _UPLOAD_FRAMES = 5, 15
_MOST_FRAMES_OF_SOUND = 4  # to keep from a backlog


class Reports:
    """Finds whole reports in a stream of bytes that may have any part missing or damaged."""

    _START = protocol.header(REPORT)
    _SIZE = len(protocol.packet(REPORT, bytes(PAYLOAD_BYTES[REPORT])))

    def __init__(self) -> None:
        self._bytes = b""
        self.other_version: int | None = None

    def feed(self, data: bytes) -> list[bytes]:
        """Returns the payloads that `data` completes."""
        self._bytes += data
        payloads, start = [], 0
        while (
            0 <= (start := self._bytes.find(protocol.MAGIC, start)) <= len(self._bytes) - self._SIZE
        ):
            packet = self._bytes[start : start + self._SIZE]
            payload = packet[len(self._START) : -protocol.CRC_BYTES]
            if packet == protocol.packet(REPORT, payload):
                payloads.append(payload)
                self._bytes, start = self._bytes[start + self._SIZE :], 0
            else:
                if packet[3] == REPORT and packet[2] != protocol.VERSION:
                    self.other_version = packet[2]
                start += 1
        self._bytes = self._bytes[-self._SIZE :]
        return payloads


class Link:
    """An open port, with a board that has answered on it."""

    def __init__(self, port: str) -> None:
        self.picture = bytes(PICTURE_BYTES)  #: The last that the board reported.
        self._name, self._port = port, _open(port)
        self._reports, self._tag = Reports(), b""
        try:
            self.send_keys(0)
        except BaseException:
            self._port.close()
            raise

    def send_keys(self, down: int, *, paused: bool = False) -> bytes:
        """Waits for a report that is newer than the keys, and returns the speaker's new bits."""
        return b"".join(self._exchange(_keys_packet(down, paused)))

    def holds(self, cartridge: Cartridge) -> bool:
        return self._tag == protocol.cartridge_tag(cartridge.pages)

    def load(self, cartridge: Cartridge) -> None:
        """Replaces the cartridge and restarts the console."""
        upload = protocol.packet(CARTRIDGE, protocol.cartridge_payload(cartridge.pages))
        for _ in range(_UPLOAD_TRIES):
            self._exchange(upload)
            # Sending nothing meanwhile lets the board abandon a packet that lost some bytes.
            for _ in range(_UPLOAD_FRAMES):
                self._exchange(b"")
                if self.holds(cartridge):
                    return
        raise BoardError(
            f"the board on {self._name} did not take the cartridge in {_UPLOAD_TRIES} tries, "
            "and keeps its old one; try another cable"
        )

    def close(self) -> None:
        with contextlib.suppress(OSError):  # then the board lets go of the keys by itself
            self._port.write(_keys_packet(0, paused=False))
        self._port.close()

    def _exchange(self, packet: bytes) -> list[bytes]:
        """Sends `packet`, takes the next picture, and returns each frame's sound since the last."""
        port, waited = self._port, 0.0
        try:
            backlog = self._reports.feed(port.read(port.in_waiting))
            port.write(packet)
            since = time.monotonic()
            while not (fresh := self._reports.feed(port.read(port.in_waiting or 1))):
                # A read that took far too long means that we were suspended, not the board silent.
                before, since = since, time.monotonic()
                waited += min(since - before, 2 * _READ_SECONDS)
                if waited > _PATIENCE:
                    raise BoardError(self._why_silent())
        except OSError as error:
            raise BoardError(
                f"lost the board on {self._name}; plug it in and run the command again"
            ) from error
        self._tag, rest = fresh[-1][:TAG_BYTES], fresh[-1][TAG_BYTES:]
        self.picture = rest[:PICTURE_BYTES]
        recent = (backlog + fresh)[-_MOST_FRAMES_OF_SOUND:]
        return [payload[-protocol.SOUND_BYTES :] for payload in recent]

    def _why_silent(self) -> str:
        if self._reports.other_version is not None and not self._tag:
            return (
                f"the board on {self._name} speaks protocol {self._reports.other_version}, not "
                f"{protocol.VERSION}; program it again with `studio2 flash`"
            )
        return (
            f"no Studio II answers on {self._name}; program the board with `studio2 flash`, "
            "and if it has two ports, use the second"
        )


def _keys_packet(down: int, paused: bool) -> bytes:
    bits = down | paused << protocol.PAUSE_BIT
    return protocol.packet(KEYS, bits.to_bytes(PAYLOAD_BYTES[KEYS], "little"))


def _open(name: str) -> serial.Serial:
    try:
        return serial.Serial(
            name, protocol.BAUD, timeout=_READ_SECONDS, write_timeout=_PATIENCE, exclusive=True
        )
    except (OSError, ValueError) as error:
        # On Windows, pyserial gives only text, and a port that is in use is "access denied".
        code = errno.EBUSY if "PermissionError(" in str(error) else getattr(error, "errno", None)
    if code == errno.EACCES:
        fault = "permission denied; join the group that owns it, often dialout, and log in again"
    elif code in (errno.EBUSY, errno.EAGAIN):
        fault = "it is in use; close the program that has it"
    elif ports := ", ".join(port.device for port in list_ports.comports()):
        fault = f"it is not a serial port; those here are {ports}"
    else:
        fault = "it is not a serial port, and there is none here; plug the board in"
    raise BoardError(f"cannot open {name}: {fault}")
