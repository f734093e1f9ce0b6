"""Writing a site over an earlier one."""

import contextlib
import json
import os
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio2.files.writing import OutputError
from studio2.sim.web.folder import write_site
from studio2.sim.web.manifest import NAME
from tests.installed import ROOT

OLD = {"index.html": b"old\npage\n", "own.wasm": b"ROM", "js/keep/shelf.js": b"a", "js/a.js": b"b"}
NEW = {"index.html": b"new page", "studio2.wasm": b"model", "js/a.js": b"c", "js/run/b.js": b"d"}
links = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != NAME)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def put(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


@pytest.fixture
def folder(tmp_path):
    write_site(OLD, tmp_path / "site")
    return tmp_path / "site"


def refused(folder, words):
    before = held(folder.parent)
    with pytest.raises(OutputError, match=words):
        write_site(NEW, folder)
    assert held(folder.parent) == before


def test_what_the_new_site_lacks_is_removed(folder):
    assert write_site(NEW, folder).removed == ["js/keep/shelf.js", "own.wasm"]
    assert held(folder) == NEW and not (folder / "js/keep").exists()


def test_added_files_stay_and_are_listed_but_not_recorded(folder):
    added = {"CNAME": b"example.org", ".git/HEAD": b"ref", "js/keep/mine.js": b"mine"}
    put(folder, added)
    assert write_site(NEW, folder).kept == [".git", "CNAME", "js/keep/mine.js"]
    assert held(folder) == NEW | added and b"mine" not in (folder / NAME).read_bytes()


def test_a_fresh_clone_may_become_a_site_but_not_a_folder_of_work(tmp_path):
    put(tmp_path / "clone", clone := {"CNAME": b"example.org", ".git/HEAD": b"ref"})
    write_site(NEW, tmp_path / "clone")
    assert held(tmp_path / "clone") == NEW | clone
    put(tmp_path / "work", {".git/HEAD": b"ref", "game.asm": b"source"})
    refused(tmp_path / "work", "has other files")


@pytest.mark.parametrize("name", OLD)
def test_an_edit_is_refused_until_it_is_moved_away(folder, name):
    put(folder, {name: b"edited"})
    refused(folder, f"{Path(name).name} has been changed")
    (folder / name).unlink()
    write_site(NEW, folder)
    assert held(folder) == NEW


def test_gits_line_endings_are_no_edit(folder):
    put(folder, {"index.html": b"old\r\npage\r\n"})
    write_site(NEW, folder)
    assert held(folder) == NEW


@pytest.mark.parametrize("name", ["studio2.wasm", "studio2.wasm/inside", "js/run"])
def test_an_added_file_keeps_a_name_that_the_site_needs(folder, name):
    put(folder, {name: b"mine"})
    refused(folder, "needs that name")


@links
@pytest.mark.parametrize("name", ["index.html", "own.wasm", "js", NAME])
def test_nothing_is_written_or_removed_through_a_link(folder, name):
    (folder / name).rename(outside := folder.with_name("outside"))
    (folder / name).symlink_to(outside)
    refused(folder, "move it out")


@links
def test_the_folder_itself_may_be_a_link(folder):
    (link := folder.with_name("link")).symlink_to(folder)
    write_site(NEW, link)
    assert held(folder) == NEW


def test_a_manifest_cannot_reach_outside_its_folder(folder):
    put(folder.parent, {"mine": OLD["own.wasm"]})
    record = json.loads((folder / NAME).read_text())
    for name in ("../mine", str(folder.parent / "mine")):
        record["files"][name] = record["files"]["own.wasm"]
    (folder / NAME).write_text(json.dumps(record))
    write_site(NEW, folder)
    assert (folder.parent / "mine").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1}', "damaged"),
        ('{"version": 2}', "later"),
    ],
)
def test_a_manifest_that_cannot_be_read_is_named(folder, text, words):
    (folder / NAME).write_text(text)
    refused(folder, words)


def test_version_1_of_the_manifest_is_read(tmp_path):
    # SHA-256 of "abc" is the first example in FIPS 180.
    record = b'{"version": 1, "files": {"own.wasm": ["ba7816bf8f01cfea"]}}'
    put(tmp_path, {NAME: record, "own.wasm": b"abc"})
    assert write_site(NEW, tmp_path).removed == ["own.wasm"]


def test_a_site_with_no_manifest_loses_its_rom_but_no_edit(tmp_path):
    folder = shutil.copytree(ROOT / "tests/promises/site/5b2d468", tmp_path / "site")
    put(folder, {"own.wasm": b"ROM", "site.json": b"perhaps edited", "CNAME": b"example.org"})
    page = (folder / "index.html").read_bytes()
    put(folder, {"index.html": page + b"<p>Mine"})
    refused(folder, "index.html has been changed")
    put(folder, {"index.html": page})
    backup = write_site(NEW, folder).backup
    assert held(folder) == NEW | {"CNAME": b"example.org"}
    assert backup.read_bytes() == b"perhaps edited"


SITES = st.dictionaries(st.sampled_from(sorted(OLD | NEW)), st.binary(max_size=2), min_size=1)


@settings(max_examples=40)
@given(st.lists(st.tuples(SITES, st.integers(0, 12)), max_size=3), SITES)
def test_after_any_killed_builds_the_next_leaves_exactly_its_site(killed, last):
    """A copy of the folder, taken just before some rename or removal, is what a kill leaves."""
    with tempfile.TemporaryDirectory() as root:
        put(folder := Path(root, "site"), mine := {"CNAME": b"example.org"})
        for number, (files, steps) in enumerate(killed):
            folder = _as_if_killed(files, folder, steps, Path(root, str(number)))
        write_site(last, folder)
        assert held(folder) == last | mine


def _as_if_killed(files, folder, steps, copy):
    def counting(step):
        def counted(*arguments, **options):
            nonlocal steps
            if (steps := steps - 1) == -1:
                shutil.copytree(folder, copy)
            return step(*arguments, **options)

        return counted

    with contextlib.ExitStack() as stack:
        for name in ("replace", "unlink"):
            stack.enter_context(mock.patch.object(Path, name, counting(getattr(Path, name))))
        write_site(files, folder)
    return copy if copy.exists() else folder
