"""Ctrl-C during `studio2 flash`, with a stand-in for the programmer."""

import contextlib
import os
import select
import signal
import subprocess
import sys

import pytest

from tests.terminal import hear_ctrl_c

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-in is a shell script")

FLASH = (
    "import sys, pathlib, studio2.cli, studio2.cli.build as b; "
    "b.build = lambda *_: pathlib.Path('a.bit'); "
    "sys.exit(studio2.cli.main(['flash', '--usb', '1:2', '--board', sys.argv[1]]))"
)
# It and its child ignore every polite signal, and hold the pipe `alive` open while they live.
HUNG = "trap '' INT TERM HUP; exec 3> alive; sleep 60 & echo begun; wait"


@pytest.fixture
def start(tmp_path):
    """Returns when the programmer has begun."""
    os.mkfifo(tmp_path / "alive")
    with contextlib.ExitStack() as stack:

        def start(board, script):
            (tmp_path / "openFPGALoader").write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / "openFPGALoader").chmod(0o755)
            process = subprocess.Popen(
                [sys.executable, "-c", FLASH, board],
                cwd=tmp_path,
                env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"},
                stderr=subprocess.PIPE,
                text=True,
                preexec_fn=hear_ctrl_c,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            alive = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
            stack.callback(os.close, alive)
            until(process, "begun")
            return process, alive

        yield start


def until(process, words):
    assert any(words in line for line in process.stderr)


def has_ended(alive):
    return bool(select.select([alive], [], [], 20)[0])


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_the_second_signal_ends_a_hung_write_and_its_children(start, stop):
    process, alive = start("icebreaker", HUNG)
    process.send_signal(getattr(signal, stop))
    until(process, "A write is under way")
    with pytest.raises(BlockingIOError):
        os.read(alive, 1)
    process.send_signal(getattr(signal, stop))
    assert process.wait(20) == 130 and has_ended(alive)
    until(process, "flash the board again")


def test_the_first_ends_a_read(start):
    process, alive = start("ulx3s", HUNG)
    process.send_signal(signal.SIGINT)
    assert process.wait(20) == 130 and has_ended(alive)
    assert "write" not in process.stderr.read()


@pytest.mark.parametrize(
    ("says", "status", "words"),
    [
        (r"Verifying write\nDone\nWait for CDONE DONE\n", 130, "reported no failure"),
        (r"Wait for CDONE FAIL\n", 1, "openFPGALoader failed"),
    ],
)
def test_a_write_that_ends_after_one_ctrl_c_is_still_judged(start, tmp_path, says, status, words):
    script = f"echo begun; until [ -e go ]; do sleep 0.05; done; printf '{says}'"
    process, _ = start("icebreaker", script)
    process.send_signal(signal.SIGINT)
    try:
        until(process, "A write is under way")
    finally:
        (tmp_path / "go").touch()
    until(process, words)
    assert process.wait(20) == status
