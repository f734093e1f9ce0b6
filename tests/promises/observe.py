"""What a user can rely on, seen only through public interfaces, so that any release can be asked.

Each function returns plain data. `tests.tools.record_release` keeps a release's answers.
"""

import contextlib
import dataclasses
import enum
import functools
import hashlib
import importlib.util
import inspect
import io
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from pathlib import Path

from amaranth.hdl import Const, Fragment, Shape

from studio2.cli import main
from studio2.firmware import assemble, load_cartridge, load_system_rom
from studio2.hdl import CDP1802, CDP1861, CDP1864, Console, Studio3
from studio2.sim import KeyScript, Machine

PACKAGES = ("hdl", "firmware", "sim", "constraints", "cli", "sim.bench")
PRESETS = ("time", "program", "bus", "video", "keypad", "sound", "registers")


def studio2(*words):
    """What a command prints."""
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        assert main([str(word) for word in words]) == 0, words
    return text.getvalue()


def written(suffix, *words):
    """What a command writes to the file that its last flag names."""
    with tempfile.TemporaryDirectory() as folder:
        studio2(*words, path := Path(folder, f"output{suffix}"))
        return path.read_bytes()


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


@functools.cache
def names():
    """Every public name: a function's parameters, a constant's value, or else nothing."""
    found = {}
    for package in PACKAGES:
        if package == "sim.bench" and not importlib.util.find_spec("cocotb"):
            continue
        module = importlib.import_module(f"studio2.{package}")
        for name in getattr(module, "__all__", ()):
            item = getattr(module, name)
            found[f"{package}.{name}"] = _describe(item)
            if inspect.isclass(item):
                found |= {f"{package}.{name}.{k}": _describe(v) for k, v in _members(item).items()}
    return found


def _members(cls):
    if issubclass(cls, enum.Enum):
        return {member.name: member.value for member in cls}
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    members = dict.fromkeys(field.name for field in fields) | _ours(cls)
    return {name: member for name, member in members.items() if name[0] != "_"}


def _ours(cls):
    """Its attributes, with those that it inherits from another class of ours."""
    bases = (base for base in reversed(cls.__mro__) if base.__module__.startswith("studio2."))
    return {name: member for base in bases for name, member in vars(base).items()}


def _describe(item):
    if isinstance(item, int):
        return item
    function = _ours(item).get("__init__") if inspect.isclass(item) else item
    function = getattr(function, "__func__", function)
    if not inspect.isfunction(function):
        return None
    parameters = inspect.signature(function).parameters.values()
    return [
        f"{p.name} {p.kind.name.lower()} {'required' if p.default is p.empty else 'optional'}"
        for p in parameters
    ]


@functools.cache
def flags():
    """Each command's options, with a mark on those that take a value."""
    found = {}
    for command in re.findall(r"^    (\w+) ", studio2("--help"), re.MULTILINE):
        lines = re.findall(r"^  (-.*?)(?:  |$)", studio2(command, "--help"), re.MULTILINE)
        found[command] = sorted(
            flag + "=" * (" " in line.split(", ")[-1])
            for line in lines
            for flag in re.findall(r"(?<!\S)--?[\w-]+", line)
        )
    return found


@functools.cache
def ports():
    """The ports of the components, and of their Verilog."""
    parts = {"cdp1802": CDP1802(), "cdp1861": CDP1861(), "console": Console(system_rom=bytes(1024))}
    parts |= {"cdp1864": CDP1864(), "studio3": Studio3(system_rom=bytes(1024))}
    found = {}
    for name, part in parts.items():
        found[name] = [
            f"{port} {member.flow.name} {Shape.cast(member.shape).width} "
            f"{Const.cast(member.init or 0).value}"
            for port, member in part.signature.members.items()
        ]
        Fragment.get(part, None)  # or Amaranth warns that it is unused
        module, *options = ["console", "--console", name] if name == "studio3" else [name]
        verilog = written(".v", "export", module, *options, "-o").decode()
        top = re.search(rf"^module {module}\(.*?^endmodule", verilog, re.DOTALL | re.MULTILINE)[0]
        found[f"{name}.v"] = sorted(re.findall(r"^  ((?:in|out)put .*);", top, re.MULTILINE))
    return found


@functools.cache
def words():
    """The debugger's commands, the signals in each preset, and the chips' pins in a trace."""
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script")

        def debug(command):
            script.write_text(command)
            return [line.split()[0] for line in studio2("debug", "--script", script).splitlines()]

        found["debugger"] = debug("help")[1:]
        found |= {f"preset {preset}": debug(f"print {preset}")[1:] for preset in PRESETS}
    listed = studio2("trace", "--list-signals").split()
    for module, chip in {"cpu": CDP1802(), "display": CDP1861()}.items():
        Fragment.get(chip, None)
        pins = (f"{module}.{port}" for port in chip.signature.members)
        found[f"pins of {module}"] = [pin for pin in pins if pin in listed]
    return found


def packets(folder):
    """What `studio2 remote` sends, to a board that reports a black picture and takes any upload."""
    import pty

    ours, theirs = pty.openpty()
    heard = {}

    def read(count):
        data = b""
        while len(data) < count:
            data += os.read(ours, count - len(data))
        return data

    def board():
        tag = bytes(4)
        with contextlib.suppress(OSError):
            while header := read(4):
                packet = header + read({b"K": 3, b"C": 2566}[header[3:]] + 4)
                heard[header[3:].decode()] = packet.hex()
                tag = packet[-8:-4] if header[3:] == b"C" else tag
                report = b"S2\1R" + tag + bytes(1124)
                for _ in range(3 if header[3:] == b"C" else 1):
                    time.sleep(0.3)  # the host must have sent its packet before the report comes
                    os.write(ours, report + zlib.crc32(report).to_bytes(4, "little"))

    thread = threading.Thread(target=board, daemon=True)
    thread.start()
    command = [sys.executable, "-m", "studio2.cli", "remote", folder / "game.st2"]
    unseen = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    with subprocess.Popen([*command, "--port", os.ttyname(theirs)], env=unseen) as process:
        deadline = time.monotonic() + 120
        while "C" not in heard and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        process.kill()
    os.close(theirs)
    thread.join(10)
    os.close(ours)
    return heard


def stored(folder):
    """What each stored file means."""
    found = {}
    for path in sorted(folder.iterdir()):
        if path.suffix == ".keys":
            script = KeyScript.read(path)
            found[path.name] = {
                str(frame): " ".join(sorted(script.keys_at(frame)))
                for frame in range(100)
                if script.keys_at(frame) != script.keys_at(max(0, frame - 1))
            }
        elif path.suffix == ".asm":
            syntax = {"syntax": path.stem} if path.stem in ("asmx", "a18") else {}
            program = assemble(path, **syntax)
            found[path.name] = {
                "bytes": digest(repr(sorted(program.memory.items())).encode()),
                "symbols": " ".join(f"{k}={v:X}" for k, v in sorted(program.symbols.items())),
                "title": program.title,
            }
        elif path.suffix in (".st2", ".bin", ".hex", ".zip"):
            cartridge = load_cartridge(path)
            pages = {f"{page:02X}": digest(data) for page, data in cartridge.pages.items()}
            found[path.name] = {"title": cartridge.title, **pages}
    return found


def runs(folder):
    """A stored system ROM, cartridge and key script together, through each output."""
    rom, game, keys = (folder / name for name in ("system.asm", "game.st2", "plain.keys"))
    setup = (game, "--system-rom", rom, "--keys", keys)
    found = {
        flag: digest(written("", "run", *setup, "--frames", 70, flag))
        for flag in ("--raw-video", "--wav", "--dump-ram")
    }
    for flag in ("--raw-video", "--wav"):
        colour = (*setup, "--console", "studio3", "--frames", 70, flag)
        found[f"studio3 {flag}"] = digest(written("", "run", *colour))
    window = ("--from-frame", 11, "--clocks", 20_000, "-o")
    # Releases up to 5b2d468 left out the step that the window ends in.
    log = written(".txt", "trace", *setup, *window).splitlines(keepends=True)
    found["log"] = digest(b"".join(line for line in log if b"(in progress)" not in line))
    machine = Machine(game, system_rom=load_system_rom(rom), keys=KeyScript.read(keys))
    machine.run_frames(12)
    machine.press("B3")
    machine.write_ram(0x9F0, b"stored")
    machine.run_clocks(123_457)
    state = machine.frame, machine.clocks, machine.registers, machine.read_ram(), machine.picture
    return found | {"api": digest(repr(state).encode() + machine.picture.data)}
