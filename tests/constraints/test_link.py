"""The serial client, with a stand-in for the port."""

import time

import pytest
import serial

from studio2.cli import main
from studio2.constraints import link
from studio2.constraints.errors import BoardError
from tests.hdl.board import cable

REPORT = cable.packet(b"R", bytes(1128))


class Port:
    """Gives each of `reads` in turn, and then reports."""

    in_waiting = 0

    def __init__(self, *reads):
        self._reads, self.written = list(reads), b""

    def read(self, count):
        return b"" if not count else self._reads.pop(0)() if self._reads else REPORT

    def write(self, data):
        self.written += data

    def close(self):
        pass


def test_being_suspended_is_not_taken_for_a_silent_board(monkeypatch):
    def suspended():
        monkeypatch.setattr(time, "monotonic", lambda now=time.monotonic: now() + 60)
        return b""

    monkeypatch.setattr(link, "_open", lambda name: Port(suspended))
    assert link.Link("port").picture == bytes(1024)


def test_a_cartridge_is_not_loaded_when_it_could_not_be_played(monkeypatch, capsys):
    port = Port()
    monkeypatch.setattr(link, "_open", lambda name: port)
    assert main(["remote", "blackjack", "--port", "port", "--terminal"]) == 1
    assert "not a terminal" in capsys.readouterr().err and b"S2\1C" not in port.written


def test_a_busy_com_port(monkeypatch):
    def refuse(*_, **__):
        raise serial.SerialException("could not open port 'COM4': PermissionError(13, 'Denied')")

    monkeypatch.setattr(serial, "Serial", refuse)
    with pytest.raises(BoardError, match="it is in use"):
        link.Link("COM4")
