import pytest

from studio2.firmware import load_cartridge, load_system_rom

from .rig import Rig, compile_system


@pytest.fixture(scope="session")
def system(tmp_path_factory):
    """The compiled board, with blackjack in its slot."""
    return compile_system(load_system_rom(), load_cartridge().pages, tmp_path_factory.mktemp("rig"))


@pytest.fixture
def rig(system):
    return Rig(system)
