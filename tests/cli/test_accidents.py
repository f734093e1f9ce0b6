"""Ordinary accidents at a shell, none of which may lose data or end in a traceback."""

import copy
import os
import pickle
import re
import runpy
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio2.cli import main
from studio2.files.text import stream_lines, text_lines
from studio2.files.writing import OutputError, Outputs
from studio2.sim import Machine, SimulationError
from studio2.sim.simulation import Simulation
from tests.installed import ROOT
from tests.terminal import Terminal, hear_ctrl_c, wait_for_output

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses a POSIX shell and signals")
STUDIO2 = [sys.executable, "-m", "studio2.cli"]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    Machine()  # so that no test sees the message of a first build
    monkeypatch.chdir(tmp_path)


def shell(line, **environment):
    script = f'studio2() {{ {shlex.join(STUDIO2)} "$@"; }}; {line}'
    options = {"stdin": subprocess.DEVNULL, "env": os.environ | environment, "timeout": 120}
    result = subprocess.run(["sh", "-c", script], capture_output=True, **options)
    assert b"Traceback" not in result.stderr and b"Exception" not in result.stderr, result.stderr
    return result


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("studio2 disasm main.asm -o game.asm", "is an input"),
        ("studio2 run main.asm --frames 1 --dump-ram alias", "is an input"),
        ("studio2 export console --cartridge main.asm -o game.asm", "is an input"),
        ("printf 'clock\\nwave keys.txt 20' | studio2 debug --keys keys.txt", "is an input"),
        ("studio2 debug < script.txt", "is an input"),
        (
            f"studio2 run --design {ROOT}/examples/vip.py:Vip --load rom=old.bin "
            "--frames 1 --wav old.bin",
            "is an input",
        ),
        ("studio2 asm game.asm -o read-only.bin", "is read-only"),
        ("studio2 asm game.asm -o old.bin --listing no/a.lst", "cannot write no/a.lst"),
        ("ulimit -f 2; studio2 run --frames 99999999 --raw-video old.bin", "make room"),
        ("studio2 asm game.asm -o old.bin --listing /dev/full", "make room"),
        ("studio2 trace --from-frame 99999999 -o nodir/a.vcd", "cannot write nodir/a.vcd"),
        (f"studio2 run --frames 99999999 --wav - --dump-ram {'x' * 300}", "at most|too long"),
        ("studio2 trace --frames 999999999 -o i.vcd", "would take about .* GB"),
        ("DISPLAY= WAYLAND_DISPLAY= studio2 trace -o a.vcd --open", "no display"),
        ("studio2 export console -o c.st2", "as Verilog"),
        ("studio2 run --frames 1 --screenshot shots/", "names no file"),
        ("studio2 run --frames 1 --wav - --dump-ram /dev/stdout", "named twice"),
        ("studio2 info \"$(printf 'a\\033[2J\\nb')\"", r"no file a\?\[2J\?b"),
    ],
)
def test_a_refusal_changes_nothing(line, cause):
    for name, text in {
        "main.asm": ' include "game.asm"',
        "game.asm": " dw 0",
        "keys.txt": "A1@1",
    }.items():
        Path(name).write_text(text)
    Path("script.txt").write_text("clock\nwave script.txt")
    Path("old.bin").write_bytes(b"\0old")
    Path("read-only.bin").touch(0o444)
    os.link("game.asm", "alias")
    before, result = files(), shell(line)
    *_, last = result.stderr.decode().splitlines()
    assert result.returncode in (1, 2) and re.search(cause, last)
    assert files() == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ulimit -f 2; studio2 run {} --record a.gif", "cannot write a.gif.*make room"),
        ("ulimit -f 2; studio2 run {} --wav a.wav", "cannot write a.wav.*make room"),
        ("studio2 run {} --wav /dev/full", "cannot write /dev/full.*wrote only ram"),
        ("studio2 run {} --raw-video /dev/full", "cannot write /dev/full.*wrote only ram"),
        ("studio2 run {} --raw-video - | head -c 1 > /dev/null", "^$"),
    ],
)
def test_a_run_keeps_the_outputs_that_it_could_make(line, cause):
    words = "--frames 200 --keys A1@150 --dump-ram ram"
    shell(f"studio2 run {words}")
    expected = files()
    Path("ram").write_bytes(b"old")
    result = shell(line.format(words))
    assert re.search(cause, result.stderr.decode()) and result.stderr.count(b"\n") <= 1
    assert result.returncode == 1 or "head" in line
    assert files() == expected


def test_a_state_that_cannot_be_made_costs_no_other_output(monkeypatch, capsys):
    def refuse(machine):
        raise SimulationError("too long")

    monkeypatch.setattr(Simulation, "save_state", refuse)
    assert main(["run", "--frames=1", "--save-state=a.state", "--screenshot=a.png"]) == 1
    assert capsys.readouterr().err == "studio2: a.state: too long; wrote only a.png\n"
    assert list(files()) == ["a.png"]


def test_standard_output_is_appended_to_and_streams():
    shell("echo first > log; studio2 disasm -o /dev/stdout >> log; studio2 disasm -o - >> log")
    assert files() == {"log": b"first\n" + 2 * shell("studio2 disasm").stdout}
    result = shell("studio2 run --frames 99999999 --raw-video - | head -c 2048")
    assert (len(result.stdout), result.stderr) == (2048, b"")
    assert len(shell("studio2 run --frames 2 --raw-video /dev/stdout").stdout) == 2048
    shell("studio2 run --frames 9 --wav - | cat > piped; studio2 run --frames 9 --wav ./-")
    assert files()["piped"] == files()["-"]
    shell("ln -s /dev/stdout out.fst; studio2 trace -o out.fst | cat > piped; rm out.fst")
    shell("studio2 trace")
    assert files()["piped"] == files()["trace.fst"]
    assert shell("studio2 export system -o -").stdout.endswith(b":00000001FF\n")


def test_a_failed_rename_puts_the_other_files_back():
    Path("a").write_text("old")
    with pytest.raises(OutputError, match="cannot write c"), Outputs() as outputs:
        for name in "abc":
            outputs.open(Path(name)).write(b"new")
        replace = Path.replace
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Path, "replace", lambda a, b: replace(a, "no/c" if b.name == "c" else b))
            outputs.__exit__(None, None, None)
    assert files() == {"a": b"old"}


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="needs files with no name")
@pytest.mark.parametrize("words", ["run --raw-video v", "trace -o t.fst"])
def test_even_a_killed_run_leaves_nothing(words):
    with subprocess.Popen([*STUDIO2, *words.split(), "--frames", "99999"]) as process:
        try:
            wait_for_output(process, 1)
        finally:
            process.kill()
    assert not files()


def test_a_layout_is_replaced_only_while_it_is_ours():
    def layout(signals):
        assert main(["trace", "--clocks", "9", "--signals", signals, "-o", "g.vcd"]) == 0
        return Path("g.gtkw").read_text()

    assert "tpa" in layout("tpa") and "tpa" not in layout("tpb")
    Path("g.gtkw").write_text(edited := layout("tpb") + "-mine\n")
    assert layout("tpa") == edited


def test_keys_survive_a_game_that_is_killed():
    with Terminal("play", "--terminal", "--save-keys", "keys") as terminal:
        terminal.until("Press 1")
        terminal.type("1")
        terminal.until_table(lambda view: view.prompt == "CUT")
        terminal.process.kill()
        terminal.process.wait()
    assert list(files()) == ["keys"] and b"A1@" in files()["keys"]


@pytest.mark.parametrize("stop", ["close", "SIGINT", "SIGTERM", "SIGHUP"])
def test_no_single_accident_interrupts_a_programmer(stop, tmp_path):
    Path("openFPGALoader").write_text(
        "#!/bin/sh\necho begun\nsleep 1\necho more\nsleep 0.2\necho end\n: > done"
    )
    Path("openFPGALoader").chmod(0o755)
    code = (
        "import sys, pathlib, studio2.cli, studio2.cli.build as b; "
        "b.build = lambda *_: pathlib.Path('a.bit'); "
        "sys.exit(studio2.cli.main(['flash', '--board', 'icebreaker']))"
    )
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    options = {"stderr": subprocess.PIPE, "start_new_session": True, "preexec_fn": hear_ctrl_c}
    with subprocess.Popen(
        [sys.executable, "-c", code], env=os.environ | path, **options
    ) as process:
        assert b"begun\n" in iter(process.stderr.readline, b"")
        if stop == "close":
            process.stderr.close()
        else:
            os.killpg(process.pid, getattr(signal, stop))
        process.wait(30)
        assert Path("done").exists()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP] if os.name == "posix" else [])
def test_the_debuggers_prompt_can_be_terminated(stop):
    with Terminal("debug") as terminal:
        terminal.until("(studio2)")
        terminal.process.send_signal(stop)
        assert terminal.finish() == 130


@pytest.mark.parametrize(
    "line",
    ["studio2 info >&-", "studio2 debug <&-", "studio2 run --frames 1 --dump-ram r 2>&- >&- <&-"],
)
def test_closed_streams(line):
    assert shell(line).returncode == 0
    assert all(len(contents) == 512 for contents in files().values())


def test_letters_that_the_terminal_lacks():
    Path("a.asm").write_text(" dw 0 ; →\n", "utf-8")
    result = shell("echo list 0400 | studio2 debug a.asm", PYTHONIOENCODING="cp1252")
    assert result.returncode == 0 and b"dw 0 ; ?" in result.stdout
    assert b"...." in shell("studio2 run --frames 1", PYTHONIOENCODING="cp1252").stdout


def test_a_terminal_in_the_c_locale_is_refused(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    with Terminal("play", "--terminal") as terminal:
        terminal.until("use a UTF-8 locale")
        assert terminal.finish() == 1


def test_ctrl_c_during_the_imports():
    code = (
        "import sys, signal, studio2.cli; "
        "sys.addaudithook(lambda e, a: e == 'import' and a[0] == 'intelhex' "
        "and signal.raise_signal(2)); "
        "sys.exit(studio2.cli.main(['info']))"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, preexec_fn=hear_ctrl_c
    )
    assert (result.returncode, result.stderr) == (130, b"studio2: interrupted\n")


def test_nothing_is_imported_from_the_current_folder():
    for name in ("random", "serial", "tempfile", "wasmtime", "json", "runpy"):
        Path(f"{name}.py").write_text("raise SystemExit('imported')")
    run = runpy.run_path(str(ROOT / "start.py"))["RUN"]
    subprocess.run([sys.executable, "-c", run, "export", "cdp1861", "-o", "a.v"], check=True)


def test_a_piped_script_is_read_as_a_file_is():
    assert b"frame 2, line 0" in shell("printf '# look\\rframe 2\\r' | studio2 debug").stdout


@given(
    st.lists(st.sampled_from(["é", "ab", "\r", "\n", "\r\n"])).map("".join),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(1, 5),
)
def test_a_pipe_gives_the_same_lines_however_it_is_cut(text, encoding, size):
    data = f"{text}end".encode(encoding)
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    assert list(stream_lines(chunks)) == text_lines(data)


def test_threads_take_turns_on_one_machine():
    shared, alone = Machine(), Machine()
    threads = [
        threading.Thread(target=lambda: [shared.run_frame() for _ in range(50)]) for _ in range(4)
    ]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    alone.run_frames(200)
    assert (shared.frame, shared.registers, shared.read_ram()) == (
        200,
        alone.registers,
        alone.read_ram(),
    )


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda machine: pickle.loads(pickle.dumps(machine))]
)
def test_a_copy_of_a_machine_goes_on_by_itself(duplicate):
    Path("keys").write_text("A1@30")
    machine = Machine(keys=Path("keys"))
    machine.run_clocks(500_003)
    twin = duplicate(machine)
    twin.press("B1")
    twin.release("B1")
    frames = [twin.run_frame() for _ in range(40)]
    assert machine.clocks == 500_003 and [machine.run_frame() for _ in range(40)] == frames


def test_a_script_that_no_state_could_hold_is_refused_before_the_run():
    Path("long.keys").write_text("".join(f"A1@{900_000_000 + 7 * n}\n" for n in range(150_000)))
    words = "--frames 20000000 --keys long.keys --save-state a.state --screenshot a.png"
    result = shell(f"studio2 run {words}")
    assert result.returncode == 1 and b"2 MB of a key script" in result.stderr
    assert list(files()) == ["long.keys"]
