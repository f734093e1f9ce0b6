import os

import pytest

from studio2.firmware.images import assembly_cache
from studio2.firmware.images.assembly_cache import assemble_cached


@pytest.fixture
def game(source, tmp_path, monkeypatch):
    monkeypatch.setenv("STUDIO2_CACHE", str(tmp_path / "cache"))
    source("VALUE = 1", "value.inc")
    path = source(' include "value.inc"\n db VALUE')
    assert assemble_cached(path).memory == {0x400: 1}
    return path


def test_the_second_time_nothing_is_assembled(game, monkeypatch):
    monkeypatch.setattr(assembly_cache, "assemble", None)
    assert assemble_cached(game).memory == {0x400: 1}


def test_an_edit_that_keeps_an_includes_size_and_time_is_seen(game):
    status = (include := game.with_name("value.inc")).stat()
    include.write_text("VALUE = 2")
    os.utime(include, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert assemble_cached(game).memory == {0x400: 2}


@pytest.mark.parametrize(
    "spoil", [lambda old: old[:-9], lambda old: old.replace(b"VALUE", b"OTHER"), lambda old: b""]
)
def test_a_damaged_entry_is_made_again(game, tmp_path, spoil):
    [entry] = (tmp_path / "cache").iterdir()
    entry.write_bytes(spoil(entry.read_bytes()))
    assert assemble_cached(game).symbols["VALUE"] == 1


def test_a_cache_that_cannot_be_written_costs_only_time(game, monkeypatch):
    monkeypatch.setenv("STUDIO2_CACHE", str(game / "below a file"))
    assert assemble_cached(game).memory == {0x400: 1}
