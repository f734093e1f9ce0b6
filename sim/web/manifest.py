"""The record, kept in a site's folder, of the files that were written there."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from studio2.files.writing import OutputError

NAME = "studio2-manifest.json"
_VERSION = 1

#: The digests that each file may have, by its path. During a rebuild it has an old and a new one.
Manifest = Mapping[str, list[str]]

#: Release 5b2d468 wrote no manifest. These are its page's files, which are the same in every site.
UNRECORDED_PAGE = {
    "icon.svg": "c4c6f96d9ca6cb0a",
    "index.html": "a5882969247653a3",
    "js/app.js": "bdc6b20ff81763ae",
    "js/dom.js": "2e217b2048eed8db",
    "js/keep/downloads.js": "177fda8b4ac5c8bb",
    "js/keep/files.js": "412747fb09d49e1b",
    "js/keep/shelf.js": "9691ad1ccdfe0d2b",
    "js/look/inspector.js": "b54f5dbbb0f21ed3",
    "js/look/scope.js": "651ae81763043aea",
    "js/look/stepping.js": "6d18f2e499466332",
    "js/look/trail.js": "586d9a5f5a8be343",
    "js/look/waves.js": "b846699e8475e3d4",
    "js/main.js": "4452a4b67c7840ce",
    "js/menus.js": "8ad41aefeeb2b0ed",
    "js/play/controls.js": "d60192a41735c001",
    "js/play/fingers.js": "d53b9a162d2d867f",
    "js/play/hands.js": "be128aa419f8285a",
    "js/play/pace.js": "a7bfe0a0579d5b2f",
    "js/play/speaker.js": "00a97bf1dc5ceb24",
    "js/play/television.js": "b5997f0fe9debc56",
    "js/run/capture.js": "cddf39bc120b422c",
    "js/run/history.js": "4f57154b7749562b",
    "js/run/model.js": "ab6b71806d3b917e",
    "js/run/names.js": "f85bc42d1a24541d",
    "js/run/pixel.js": "3c595cef41f149b8",
    "js/run/runner.js": "ad5ece4f8039d541",
    "js/run/search.js": "a386f3343ce1bd99",
    "js/run/session.js": "3b55ea8f977222b5",
    "js/text.js": "c7f7dccb83a6c74c",
    "style.css": "9d4ade4beebfcd07",
}
#: Its other files, which depend on the game.
UNRECORDED_DATA = ("site.json", "own.wasm", "studio2.wasm", "studio3.wasm", "visicom.wasm")


def digest(contents: bytes) -> str:
    """Git may change a text file's line endings, which is no edit."""
    return hashlib.sha256(contents.replace(b"\r\n", b"\n")).hexdigest()[:16]


def encode(manifest: Manifest) -> bytes:
    return json.dumps({"version": _VERSION, "files": manifest}, indent=1, sort_keys=True).encode()


def read(path: Path) -> Manifest:
    try:
        found = json.loads(path.read_bytes())
        if found["version"] > _VERSION:
            raise OutputError(f"{path} is from a later release; upgrade, or name a new folder")
        return {name: list(digests) for name, digests in found["files"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise OutputError(f"{path} is damaged; restore it, or name a new folder") from None
