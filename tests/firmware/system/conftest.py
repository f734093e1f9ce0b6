import functools
import re

import pytest

from studio2.firmware import load_system_rom
from tests.installed import ROOT

from .bytecode import Run


@pytest.fixture(scope="session")
def run(pytestconfig):
    """Makes a `Run` on our system ROM, or on the one given with --system-rom."""
    return functools.partial(Run, pytestconfig.getoption("system_rom"))


@pytest.fixture(scope="session")
def documented_cycles(pytestconfig):
    """Works out a formula from the manual's timing tables. A ROM not ours is held to RCA's."""
    is_ours = load_system_rom(pytestconfig.getoption("system_rom")) == load_system_rom()
    tables = (ROOT / "docs/bytecode.md").read_text("utf-8").split("## Timing")[1]
    formulas = {}
    for row in re.findall(r"^\| (`.*) \|$", tables, re.MULTILINE):
        names, *_, rca, ours = row.replace("`", "").split(" | ")
        formulas |= dict.fromkeys(names.split(", "), ours if is_ours and ours != "Same" else rca)

    def documented_cycles(name, **terms):
        text = formulas[name].replace(",", "").replace(" ", "").replace("\N{MINUS SIGN}", "-")
        parts = re.findall(r"([+-]?\d+)([a-z]?)", text)
        return sum(int(number) * (terms[letter] if letter else 1) for number, letter in parts)

    return documented_cycles
