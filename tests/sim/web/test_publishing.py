"""The command, the server and the tour's table, none of which needs a browser."""

import http.client
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import urllib.request

import pytest

from studio2.cli import main
from studio2.cli.commands import parser
from studio2.sim.web.server import Server
from studio2.sim.web.tour import STOPS
from tests.installed import ROOT
from tests.terminal import hear_ctrl_c


def test_the_tour_is_the_manuals():
    lines = re.findall("^studio2 (.*)", (ROOT / "docs/tour.md").read_text("utf-8"), re.M)
    for stop, line in zip(STOPS, lines, strict=True):
        given = vars(parser().parse_args(shlex.split(line)))
        for name in ("trigger", "clocks", "signals", "from_frame", "before", "keys"):
            assert (given[name] or None) == (getattr(stop, name) or None), name


def test_the_server_has_only_its_files_and_only_for_this_computer(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.js").write_text("")
    with Server(0) as server:
        server.files = {"index.html": b"page", "js/a.js": b"script"}
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def status(path, **headers):
            connection = http.client.HTTPConnection(*server.server_address)
            connection.request("GET", path, headers=headers)
            with connection.getresponse() as answer:
                return answer.status

        assert server.server_address[0] == "127.0.0.1"
        assert [status(path) for path in ("/", "/?x", "/js/a.js")] == [200] * 3
        assert {status(path) for path in ("/other.js", "/js/", "/js/../other.js")} == {404}
        assert status("/", Host="example.org") == 403
        server.shutdown()


def test_mistakes_get_one_line_and_lose_nothing(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    with Server(0) as taken:
        for arguments, words in [
            (["-o", tmp_path], "has other files in it"),
            (["-o", tmp_path / "index.html"], "name a folder"),
            (["-o", tmp_path / "new", "--http-port", "1"], "only one"),
            (["-o", tmp_path / "new", "--publish", "all"], "source,roms"),
            (["--publish", "source"], "is for -o"),
            (["--http-port", taken.server_port], "choose another --http-port"),
            (["--http-port", 70000], "choose another --http-port"),
        ]:
            assert main(["web", *map(str, arguments)]) != 0
            [line] = capsys.readouterr().err.splitlines()
            assert words in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs Ctrl-C")
def test_it_serves_the_site_and_opens_the_browser_and_can_write_over_its_own(site, tmp_path):
    (opener := tmp_path / "browser").write_text('#!/bin/sh\necho "$1"\n')
    opener.chmod(0o755)
    command = [sys.executable, "-m", "studio2.cli", "web", "--http-port", "0"]
    settings = os.environ | {"BROWSER": str(opener)}
    with subprocess.Popen(
        command, env=settings, stdout=subprocess.PIPE, preexec_fn=hear_ctrl_c
    ) as process:
        try:
            address = process.stdout.readline().decode().strip()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{address}site.json") as answer:
                assert answer.read() == (site / "site.json").read_bytes()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert main(["web", "-o", str(site), "--publish", "source,roms"]) == 0
