import os
import shutil
import subprocess
import sys

import pytest

from tests.installed import ROOT

FOLDERS = ("cli", "constraints", "files", "firmware", "hdl", "sim")


class Checkout:
    """A copy of the source to edit. Its commands share one cache, as a user's do."""

    def __init__(self, folder):
        self.folder, self.package = folder, folder / "site/studio2"
        for name in FOLDERS:
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / name, self.package / name, ignore=ignore)

    def edit(self, name, old, new):
        """Keeps the file's time, which is the hardest case for any cache."""
        path = self.package / name
        text, status = path.read_text("utf-8"), path.stat()
        assert old in text
        path.write_text(text.replace(old, new), "utf-8")
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def python(self, *words, **environment):
        settings = {"PYTHONPATH": str(self.package.parent), "PYTHONUTF8": "1", **environment}
        return subprocess.run(
            [sys.executable, *map(str, words)],
            cwd=self.folder,
            env=os.environ | settings,
            capture_output=True,
            encoding="utf-8",
        )

    def studio2(self, *words, **environment):
        result = self.python("-m", "studio2.cli", *words, **environment)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def debug(self, *commands, options=(), **environment):
        """What the last command prints."""
        (self.folder / "script").write_text("\n".join(commands))
        printed = self.studio2("debug", *options, "--script", "script", **environment)
        return printed.rpartition("(studio2) ")[2].partition("\n")[2]


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)
