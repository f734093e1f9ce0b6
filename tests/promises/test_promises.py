"""Programs written against a release still work, and files stored with it still open.

Each release has a folder of files, and a record of what it answered. Neither is ever edited.
"""

import json
from importlib.util import find_spec
from itertools import zip_longest
from pathlib import Path

import pytest

from studio2.firmware import load_cartridge
from tests.hdl.board import cable

from . import observe

RELEASES = sorted(path.with_suffix("") for path in Path(__file__).parent.glob("*.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def folder(request):
    return request.param


@pytest.fixture
def released(folder):
    return json.loads(folder.with_suffix(".json").read_text("utf-8"))


def accepts(now, then):
    """Whether every call that the parameters `then` allowed is allowed by those `now`."""
    now, then = ([text.split() for text in parameters] for parameters in (now, then))
    # A parameter whose name the docs did not show may have any name now.
    then = [
        [*new[:2], old[2]] if old[1] == "positional_only" and "positional_o" in new[1] else old
        for old, new in zip_longest(then, now[: len(then)], fillvalue=["", ""])
    ]
    needed = {name for name, _, need in then if need == "required"}
    positional = [parameter[:2] for parameter in then if parameter[1] != "keyword_only"]
    return (
        [parameter[:2] for parameter in now[: len(positional)]] == positional
        and {name for name, *_ in then} <= {name for name, *_ in now}
        and {name for name, _, need in now if need == "required"} <= needed
    )


def test_names_and_parameters(released):
    names, broken = observe.names(), []
    for name, then in released["names"].items():
        if name.startswith("sim.bench.") and not find_spec("cocotb"):
            continue
        now = names.get(name, "missing")
        if isinstance(then, list):
            is_kept = isinstance(now, list) and accepts(now, then)
        else:
            is_kept = name in names and then in (None, now)
        broken += [(name, then, now)] * (not is_kept)
    assert not broken


@pytest.mark.parametrize("kind", ["flags", "words"])
def test_nothing_is_taken_away(released, kind):
    now = getattr(observe, kind)()
    for name, then in released[kind].items():
        assert then and set(then) <= set(now[name]), name


def test_ports(released):
    assert released["ports"].items() <= observe.ports().items()


def test_the_host_sends_the_same_packets(released, folder):
    pytest.importorskip("pty")
    assert observe.packets(folder) == released["packets"]


def test_the_board_is_tested_with_those_packets(released, folder):
    keys, upload = (bytes.fromhex(released["packets"][kind]) for kind in "KC")
    assert cable.keys() == keys
    assert cable.cartridge(load_cartridge(folder / "game.st2").pages, upload[-8:-4]) == upload


@pytest.mark.parametrize("kind", ["stored", "runs"])
def test_stored_files_mean_the_same(released, folder, kind):
    now = getattr(observe, kind)(folder)
    assert released[kind] and {name: now[name] for name in released[kind]} == released[kind]
