"""start.py, with a stand-in for pip."""

import runpy
import shutil
import signal
import subprocess
import types

import pytest

from .installed import ROOT


def load(folder):
    return runpy.run_path(str(folder / "start.py"))["main"].__globals__


def test_a_checkout_that_is_moved_and_moved_back_is_installed_again(tmp_path):
    (here := tmp_path / "a").mkdir()
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(ROOT / name, here)
    installs = []
    for name in "aaba":
        start = load(here := here.rename(tmp_path / name))
        start["succeeds"] = lambda *words, name=name, **_: (
            "-e" not in words or not installs.append(name)
        )
        start["SCRIPTS"].mkdir(parents=True, exist_ok=True)
        (here / start["PYTHON"]).touch()
        start["install"]()
    assert installs == ["a", "b", "a"]


def test_on_windows_ctrl_c_is_left_to_the_command(monkeypatch):
    def run(command):
        signal.raise_signal(signal.SIGINT)
        return subprocess.CompletedProcess(command, 7)

    start, usual = load(ROOT), signal.signal(signal.SIGINT, signal.default_int_handler)
    start["os"] = types.SimpleNamespace(name="nt", environ={}, pathsep=";", defpath="")
    start |= {"install": lambda *_: None, "has_compiler": lambda: True}
    monkeypatch.setattr(subprocess, "run", run)
    try:
        with pytest.raises((SystemExit, KeyboardInterrupt)) as end:
            start["main"](["debug"])
    finally:
        signal.signal(signal.SIGINT, usual)
    assert end.value.args == (7,)
