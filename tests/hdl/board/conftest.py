import contextlib

import pytest

from studio2.firmware import load_cartridge, load_system_rom

from .faults import compile_faulty_system
from .port import Port
from .rig import Rig, compile_system


@pytest.fixture(scope="session")
def system(tmp_path_factory):
    """The compiled board, with blackjack in its slot."""
    return compile_system(load_system_rom(), load_cartridge().pages, tmp_path_factory.mktemp("rig"))


@pytest.fixture(scope="session")
def faulty_system(tmp_path_factory):
    return compile_faulty_system(tmp_path_factory.mktemp("faulty"))


@pytest.fixture
def rig(system):
    return Rig(system)


@pytest.fixture
def plug(monkeypatch):
    """Gives a rig a port. The simulated board is far slower than a real one."""
    monkeypatch.setattr("studio2.constraints.link.serial_link._TIMEOUT_SECONDS", 60)
    with contextlib.ExitStack() as stack:

        def plug(rig, **options):
            port = Port(rig, **options)
            stack.callback(port.pull)
            return port

        yield plug


@pytest.fixture
def link(rig, plug):
    return plug(rig)
