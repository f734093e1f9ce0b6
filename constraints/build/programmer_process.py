"""Runs a programmer, so that one slip cannot cut a write short but a hung one can be stopped."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from typing import IO, NamedTuple

from studio2.files.signals import deferred_signals
from studio2.files.text import printable

from ..errors import BoardError

_POLL_SECONDS = 0.05
_KILL_SECONDS = 2  # a process that is stuck in a USB driver may outlast even SIGKILL


class ProgrammerResult(NamedTuple):
    status: int
    output: str
    is_interrupted: bool  #: Ctrl-C came once. The caller judges the write, and then stops.


def run_programmer(command: list[str], *, writes: bool) -> ProgrammerResult:
    """Shows its output as it comes. One Ctrl-C ends a read, and two end a write."""
    show_progress(f"Running {printable(shlex.join(command))}\n")
    lines: list[str] = []
    with deferred_signals() as signals:
        process = _start(command)
        reader = threading.Thread(target=_relay, args=(process.stdout, lines), daemon=True)
        reader.start()
        is_warned = False
        while reader.is_alive() or process.poll() is None:
            if signals and not writes:
                _kill(process)
                break
            if signals and not is_warned:
                is_warned = True
                show_progress(
                    "\nA write is under way, and studio2 will stop when it ends. Press Ctrl-C "
                    "again to end it now, which may leave the board unable to start.\n"
                )
            # A terminal that closes can send SIGHUP twice.
            if {signal.SIGINT, signal.SIGTERM} & set(signals[1:]):
                _kill(process)
                show_progress(
                    f"\nStopped {command[0]}. The write is incomplete, so flash the board again.\n"
                )
                break
            time.sleep(_POLL_SECONDS)
        else:
            is_interrupted = bool(signals)
            signals.clear()
            return ProgrammerResult(process.returncode, "".join(lines), is_interrupted)
    raise KeyboardInterrupt


def show_progress(text: str) -> None:
    """Nobody may be listening, and that is no reason to stop a write."""
    with contextlib.suppress(OSError):
        print(text, end="", file=sys.stderr, flush=True)


def _start(command: list[str]) -> "subprocess.Popen[str]":
    """It is out of the terminal's reach, and outlives its reader."""
    try:
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,
            restore_signals=False,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        raise BoardError(f"cannot run {command[0]}: {error.strerror}; reinstall it") from error


def _relay(output: IO[str], lines: list[str]) -> None:
    with output:
        for line in output:
            show_progress(line)
            lines.append(line)


def _kill(process: "subprocess.Popen[str]") -> None:
    """With its children, since a wrapper script may have started the real programmer."""
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait(_KILL_SECONDS)
