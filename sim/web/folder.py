"""Writes a site into a folder. Of what is there, only the last site's own files are discarded."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from studio2.files.folders import data_folder
from studio2.files.inputs import tracking_inputs
from studio2.files.writing import OutputError, Outputs, write_file

from . import manifest
from .manifest import Manifest, digest

_SIGNATURE = b'<meta name="generator" content="studio2">'
# What `Outputs` can leave behind if it is killed. It may be a copy of a file of the last site.
_LEFTOVER = re.compile(r"\.studio2-[0-9a-f]{12}\.(partial|old)")


class FolderChanges(NamedTuple):
    removed: list[str]  #: The last site's files that this one lacks.
    kept: list[str]  #: The user's files and folders.
    backup: Path | None  #: A copy of a replaced `site.json` that may have been edited.


def check_folder(folder: Path) -> None:
    """Refuses one that is not a site, or in which a file of the site has been edited."""
    with _reading(folder):
        _last_site(folder)


def write_site(files: Mapping[str, bytes], folder: Path) -> FolderChanges:
    with _reading(folder):
        old = _last_site(folder)
        for name in (*files, manifest.NAME):
            _check_place(folder, name, is_ours=name in old or name == manifest.NAME)
        others = sorted(set(_entries(folder, {*old, *files})) - {*old, manifest.NAME})
        backup = _back_up(folder, old)

    new = {name: [digest(contents)] for name, contents in files.items()}
    removed = sorted(old.keys() - new.keys())
    leftovers = [name for name in others if _LEFTOVER.fullmatch(PurePosixPath(name).name)]
    # Until the end the manifest has both sites, so that a rebuild can be cut short anywhere.
    both = {name: old.get(name, []) + new.get(name, []) for name in (*old, *new)}
    _make_parent(folder / manifest.NAME)
    write_file(folder / manifest.NAME, manifest.encode(both))
    with Outputs() as outputs:
        for name, contents in files.items():
            _make_parent(folder / name)
            outputs.open(folder / name).write(contents)
    for name in (*leftovers, *removed):
        _remove(folder, name)
    write_file(folder / manifest.NAME, manifest.encode(new))
    return FolderChanges(removed, [name for name in others if name not in leftovers], backup)


@contextlib.contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        with tracking_inputs(enabled=False):
            yield
    except OSError as error:
        raise OutputError(
            f"cannot use {error.filename or folder}: {error.strerror}; "
            "name a folder that you can read and write"
        ) from None


def _last_site(folder: Path) -> dict[str, list[str]]:
    """The digest of each of its files that is still there."""
    recorded = _recorded(folder)
    found = {}
    # The folder is listed, so that no name in a manifest can lead out of it.
    for name in sorted(recorded.keys() & set(_entries(folder, set(recorded)))):
        path = folder / name
        now = digest(path.read_bytes()) if path.is_file() and not path.is_symlink() else ""
        if now not in recorded[name]:
            raise OutputError(
                f"{path} has been changed since the site was written, and would be lost; "
                "move it out of the folder, or name a new folder"
            )
        found[name] = [now]
    return found


def _recorded(folder: Path) -> Manifest:
    if (folder / manifest.NAME).exists():
        return manifest.read(folder / manifest.NAME)
    names = set(_entries(folder, set()))
    if all(name.startswith(".") or name == "CNAME" for name in names):  # a clone, ready for a site
        return {}
    # The user may have moved an edited index.html out of the way, as we advise.
    index = folder / "index.html"
    is_site = index.is_file() and _SIGNATURE in index.read_bytes()
    if not (is_site or ((folder / "js/run/model.js").is_file() and "site.json" in names)):
        raise OutputError(f"{folder} has other files in it; name a new or empty folder")
    data = [name for name in manifest.UNRECORDED_DATA if (folder / name).is_file()]
    page = {name: [known] for name, known in manifest.UNRECORDED_PAGE.items()}
    return page | {name: [digest((folder / name).read_bytes())] for name in data}


def _entries(folder: Path, site: set[str], inside: str = "") -> Iterator[str]:
    """All that is in it. Only the site's own subfolders are entered, and never through a link."""
    for path in (folder / inside).iterdir() if folder.exists() else ():
        name = inside + path.name
        is_ours = any(each.startswith(f"{name}/") for each in site)
        if is_ours and path.is_dir() and not path.is_symlink():
            yield from _entries(folder, site, f"{name}/")
        else:
            yield name


def _check_place(folder: Path, name: str, *, is_ours: bool) -> None:
    parents = (folder / parent for parent in PurePosixPath(name).parents[:-1])
    taken = [path for path in parents if path.is_symlink() or path.is_file()]
    if (folder / name).is_symlink() or (os.path.lexists(folder / name) and not is_ours):
        taken.append(folder / name)
    if taken:
        raise OutputError(
            f"{taken[0]} was not written by studio2, and the site needs that name; "
            "move it out of the folder, or name a new folder"
        )


def _back_up(folder: Path, old: Manifest) -> Path | None:
    """Without a manifest, an edit cannot be seen. The copy is outside, as it may hold sources."""
    if (folder / manifest.NAME).exists() or "site.json" not in old:
        return None
    copy = data_folder() / "replaced-sites" / f"site-{old['site.json'][0]}.json"
    _make_parent(copy)
    write_file(copy, (folder / "site.json").read_bytes())
    return copy


def _make_parent(path: Path) -> None:
    with contextlib.suppress(OSError):  # opening the file will say why
        path.parent.mkdir(parents=True, exist_ok=True)


def _remove(folder: Path, name: str) -> None:
    try:
        (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(
            f"cannot remove {folder / name}, which is the last site's: {error.strerror}; "
            "delete it before you publish"
        ) from None
    with contextlib.suppress(OSError):  # a subfolder that is not empty stays
        for parent in PurePosixPath(name).parents[:-1]:
            (folder / parent).rmdir()
