"""Compiles a chip's Verilog, with bench.cpp, into a library."""

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from studio2.sim.engine.compiler import find_compiler

HERE = Path(__file__).parent
MAX_PINS = 64  # one bit each, in a word
_TIMEOUT_SECONDS = 900  # for a tool
_RUNTIME = ("verilated.cpp", "verilated_threads.cpp")


class Chip(NamedTuple):
    sources: Sequence[Path]
    top: str
    pulls: Mapping[str, str | None]  #: "up", "down" or None, for every pin that `top` has.


class CompiledChip(NamedTuple):
    library: Path
    pulls: Mapping[str, str | None]  #: In the order of the library's bits.


class CompileError(Exception):
    pass


def cells(*families):
    """The models of some of "common", "ice40", "ecp5" and "gowin". The others need "common"."""
    return [HERE / "cells" / f"{family}.v" for family in families]


def find_verilator():
    """Where start.py installs it, or else on the path."""
    tools = HERE.parents[2] / ".tools" / "bin"
    return shutil.which("verilator", path=tools) or shutil.which("verilator")


def compile_chip(chip, folder, shared=None):
    """Chips that are given the same folder as `shared` compile Verilator's own code only once."""
    if not (verilator := find_verilator()):
        raise CompileError("Verilator is not installed")
    if len(chip.pulls) > MAX_PINS:
        raise CompileError(f"the chip uses {len(chip.pulls)} pins, and the bench has {MAX_PINS}")
    folder = Path(folder).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "socket.v").write_text(_socket(chip))

    # The package in common.v must be read before anything that uses it.
    sources = dict.fromkeys([*cells("common"), *(Path(path).resolve() for path in chip.sources)])
    options = ["--cc", "--no-timing", "--pins-inout-enables", "-O3", "--x-assign", "0"]
    options += ["--x-initial", "0", "-Wno-fatal", "-Wno-lint", "-Wno-style", "--Mdir", "model"]
    shutil.rmtree(folder / "model", ignore_errors=True)
    _run(folder, verilator, *options, "--top", "socket", *sources, "socket.v")

    include = Path(_run(folder, verilator, "--getenv", "VERILATOR_ROOT").strip()) / "include"
    compiler = [*find_compiler(), "-std=c++17", "-w", "-fPIC", "-fvisibility=hidden", "-pthread"]
    compiler += [f"-I{include}", f"-I{include / 'vltstd'}"]

    def compile_together(paths, level, target):
        """As one file, since much of the time goes on reading Verilator's headers."""
        source = folder / f"{target.stem}.cpp"
        source.write_text("".join(f'#include "{path}"\n' for path in paths), "utf-8")
        _run(folder, *compiler, "-Imodel", level, "-c", source, "-o", target)

    model = sorted((folder / "model").glob("*.cpp"))
    cold = [path for path in model if path.stem.endswith("Slow")]  # these run only once
    hot = [path for path in model if path not in cold]
    compile_together([*hot, HERE / "bench.cpp"], "-O1", folder / "hot.o")
    compile_together(cold, "-O0", folder / "cold.o")
    runtime = Path(shared or folder).resolve() / "runtime.o"
    with FileLock(runtime.with_suffix(".lock")):
        if not (shared and runtime.exists()):
            compile_together([include / name for name in _RUNTIME], "-O0", runtime)
    _run(folder, *compiler, "-shared", "hot.o", "cold.o", runtime, "-o", "chip.so")
    return CompiledChip(folder / "chip.so", dict(chip.pulls))


def _socket(chip):
    """The module that bench.cpp works. Verilator adds `pins__out` and `pins__en`."""
    pins = ",\n".join(f"        .pin_{pin}(pins[{bit}])" for bit, pin in enumerate(chip.pulls))
    return (
        f"module socket(inout [{MAX_PINS - 1}:0] pins, input [15:0] oscillators);\n"
        "    always_comb bench::oscillators = oscillators;\n"
        f"    {chip.top} chip (\n{pins}\n    );\n"
        "endmodule\n"
    )


def _run(folder, *command):
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=_TIMEOUT_SECONDS
    )
    if result.returncode:
        lines = result.stderr.splitlines()
        errors = [line for line in lines if "error" in line.lower()] or lines
        raise CompileError("\n".join([f"{command[0]} failed in {folder}:", *errors[:10]]))
    return result.stdout
