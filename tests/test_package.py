"""The wheel, installed away from the checkout."""

import os
import shutil
import subprocess
import sys

from studio2.sim import Machine

from .installed import ROOT, optional_module

FOLDERS = ("cli", "constraints", "files", "firmware", "hdl", "sim")


def test_the_wheel_holds_every_file_and_plays_and_benches(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    expected = {path.relative_to(source) for path in source.rglob("*")}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", site, source], check=True)
    package = site / "studio2"
    assert {path.relative_to(package) for path in package.rglob("*")} == expected

    script = (
        "import studio2.sim as s; m = s.Machine(); m.run_frames(30); print(s.__file__, m.picture)"
    )
    settings = os.environ | {"PYTHONPATH": str(site), "PYTHONUTF8": "1"}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=settings)
    machine = Machine()
    machine.run_frames(30)
    assert (
        output.decode().splitlines()
        == f"{package / 'sim/__init__.py'} {machine.picture}".splitlines()
    )

    optional_module("cocotb")
    command = [sys.executable, "-m", "studio2.cli", "bench", "--top", "keypads"]
    log = subprocess.check_output(command, cwd=tmp_path, env=settings)
    assert b"PASS=1" in log and str(ROOT / "sim").encode() not in log
