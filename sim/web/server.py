"""Serves a site to this computer alone."""

import http.server
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from ..errors import SimulationError

DEFAULT_PORT = 1802  # the same one each time, so that the browser finds the game that it kept
_LOOPBACK = "127.0.0.1"
_INDEX = "index.html"
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}


class Server(http.server.ThreadingHTTPServer):
    """It knows nothing of the disk, so there is no path to anything but these files."""

    def __init__(self, port: int | None) -> None:
        """With no port, it takes the usual one or else any."""
        self.files: Mapping[str, bytes] = {}
        for number in (DEFAULT_PORT, 0) if port is None else (port,):
            try:
                super().__init__((_LOOPBACK, number), _Handler)
                return
            except (OSError, OverflowError) as error:
                cause = getattr(error, "strerror", "the last is 65535")
        raise SimulationError(f"cannot listen on port {port}: {cause}; choose another --http-port")

    @property
    def address(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser may hang up at any time."""


class _Handler(http.server.BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        name = urlsplit(self.path).path.removeprefix("/") or _INDEX
        # Another site could give its own name to this address, and then read the user's ROMs.
        if self.headers.get("Host", "").partition(":")[0] not in (_LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif (contents := self.server.files.get(name)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", _TYPES[PurePosixPath(name).suffix])
            self.send_header("Content-Length", str(len(contents)))
            self.send_header("Cache-Control", "no-cache")
            self.send_header("Cross-Origin-Resource-Policy", "same-origin")
            self.end_headers()
            self.wfile.write(contents)

    def log_message(self, format: str, *args: Any) -> None:
        pass
