"""Runs each command that needs no board under Wine, and compares its output with Linux's.

From the checkout, with Debian's wine, wine64 and g++-mingw-w64-x86-64-posix, and micromamba:
.venv/bin/python -m tests.tools.compare_windows [FOLDER]

FOLDER keeps the Windows Python between runs. No Windows compiler runs under Wine, so the one that
the product starts is a script that hands its arguments to MinGW on the Linux side.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

from tests.installed import ROOT

KEYS = "--keys A1@30,B0@50,B5@70"
ELF = "--design examples/elf.py:Elf"
# Each with the files that it writes.
COMMANDS = {
    "info": "",
    "asm examples/multiplier.asm -o é.st2 --listing a.lst --symbols a.sym": "é.st2 a.lst a.sym",
    "asm examples/elf.asm --full-memory --syntax asmx -o a.hex": "a.hex",
    "disasm é.st2": "",
    "export system -o -": "",
    "export cdp1861 -o a.v": "a.v",
    f"run --frames 90 {KEYS} --record a.gif --wav a.wav --dump-ram ram": "a.gif a.wav ram",
    "run é.st2 --frames 9 --raw-video -": "",
    f"run {ELF} --clocks 900000": "",
    f"trace {KEYS} --from-frame 31 --clocks 3000 -o a.vcd": "a.vcd a.gtkw",
    "trace --trigger interrupt -o a.svg": "a.svg",
    "trace --from-frame 5 -o -": "",
    f"debug {ELF} --script examples/elf_load.txt": "",
    "check --clocks 300": "",
    "run é.st2 --frames 1 --dump-ram é.st2": "é.st2",
}
PLAY = """
import sys, threading, pygame, studio2.cli
threading.Timer(8, lambda: pygame.event.post(pygame.event.Event(pygame.QUIT))).start()
sys.exit(studio2.cli.main(["play", "--save-keys", "played"]))
"""
COMPILER = """
import pathlib, sys, time
asked, answer = (pathlib.Path(__file__).with_name(name) for name in ("asked", "answer"))
asked.with_suffix(".new").write_text("\\n".join(sys.argv[1:]))
asked.with_suffix(".new").replace(asked)
while not answer.exists():
    time.sleep(0.1)
answer.unlink()
"""


def _not_source(folder, names):
    """Only the top `build` is output: constraints/build is a package."""
    return [name for name in names if name[0] == "." or Path(folder, name) == ROOT / "build"]


def install(python):
    if not (python / "python.exe").exists():
        create = ["micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge"]
        subprocess.run([*create, "-p", python, "python=3.11"], check=True)
    site = python / "Lib/site-packages"
    pip = [sys.executable, "-m", "pip", "install", "-qU", "--target", site]
    if not (site / "amaranth").exists():
        windows = {"sys_platform": "win32", "platform_machine": "AMD64", "extra": ""}
        wanted = [
            f"{each.name}{each.specifier}"
            for each in map(Requirement, requires("studio2"))
            if not each.marker or each.marker.evaluate(windows)
        ]
        only = ["--platform", "win_amd64", "--python-version", "3.11", "--only-binary=:all:"]
        subprocess.run([*pip, *only, *wanted, "wasmtime==20.*"], check=True)  # Wine needs that one
    with tempfile.TemporaryDirectory() as copy:
        source = shutil.copytree(ROOT, Path(copy, "s"), ignore=_not_source)
        subprocess.run([*pip, "--no-deps", source], check=True)


def serve_compiler(folder):
    while True:
        if (asked := folder / "asked").exists():
            words = asked.read_text().replace("\\", "/").replace("Z:", "").splitlines()
            asked.unlink()
            subprocess.run(["x86_64-w64-mingw32-g++", *words])
            (folder / "answer").touch()
        time.sleep(0.1)


def main():
    folder = Path(sys.argv[1] if sys.argv[1:] else tempfile.mkdtemp(prefix="wine-")).absolute()
    install(python := folder / "python")
    (folder / "compiler.py").write_text(COMPILER)
    threading.Thread(target=serve_compiler, args=[folder], daemon=True).start()
    shared = os.environ | {
        "PYTHONUTF8": "1",
        "SDL_VIDEODRIVER": "dummy",
        "SDL_AUDIODRIVER": "dummy",
    }
    wine = {
        "WINEPREFIX": f"{folder}/prefix",
        "WINEDEBUG": "-all",
        "WINEPATH": f"Z:{python}/Library/bin",
    }
    wine |= {
        "STUDIO2_CACHE": f"Z:{folder}/cache",
        "CXX": f"Z:{python}/python.exe Z:{folder}/compiler.py",
    }
    systems = {"linux": ([sys.executable], {}), "windows": (["wine", python / "python.exe"], wine)}
    for name in systems:
        shutil.rmtree(folder / name, ignore_errors=True)
        shutil.copytree(ROOT / "examples", folder / name / "examples")

    def run(system, words):
        start, settings = systems[system]
        options = {"cwd": folder / system, "env": shared | settings, "input": b"", "timeout": 600}
        return subprocess.run([*start, *words], capture_output=True, **options)

    failures = 0
    for command, files in COMMANDS.items():
        words = ["-m", "studio2.cli", *shlex.split(command)]
        linux, windows = (run(system, words) for system in systems)
        # Only text that is printed may have Windows's line endings.
        is_text = not command.endswith(" -") and not command.startswith("disasm")
        printed = windows.stdout.replace(b"\r\n", b"\n") if is_text else windows.stdout
        same = (linux.returncode, linux.stdout) == (windows.returncode, printed) and all(
            (folder / "windows" / name).exists()
            and (folder / "linux" / name).read_bytes() == (folder / "windows" / name).read_bytes()
            for name in files.split()
        )
        # Only the last command is meant to be refused.
        same &= bool(linux.returncode) == (command == [*COMMANDS][-1])
        failures += not same
        print("same   " if same else "DIFFERS", command, flush=True)
        if not same:
            print(windows.stderr.decode(errors="replace")[-1000:])
    played = run("windows", ["-c", PLAY]).returncode == 0 and (folder / "windows/played").exists()
    print("ran    " if played else "FAILED ", "play")
    sys.exit(failures > 0 or not played)


if __name__ == "__main__":
    main()
