import functools

import pytest

from .bytecode import Run


@pytest.fixture(scope="session")
def run(pytestconfig):
    """Makes a `Run` on our system ROM, or on the one given with --system-rom."""
    return functools.partial(Run, pytestconfig.getoption("system_rom"))
