"""Loads a user's FILE.py:NAME, and turns whatever goes wrong in it into one line."""

import contextlib
import functools
import gc
import importlib
import os
import site
import sys
import sysconfig
import traceback
import types
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .errors import UserError

_PACKAGE = Path(__file__).parents[1]
_GATEWARE = f"{_PACKAGE / 'hdl'}{os.sep}"
_TRANSLATOR = f"{_PACKAGE / 'sim/engine/translate'}{os.sep}"
_MAX_MESSAGE_LENGTH = 300


class UserCode(NamedTuple):
    """One kind of thing that users write with Amaranth."""

    kind: str
    example: str
    error: type[UserError]  #: What is raised for its faults.

    def split(self, source: str) -> tuple[Path, str]:
        file, _, name = source.rpartition(":")
        if not (file and name.isidentifier()):
            raise self.error(
                f"{source!r} names no {self.kind}; write FILE.py:NAME, as in {self.example}"
            )
        return Path(file), name

    @contextlib.contextmanager
    def load(self, path: Path, name: str) -> Iterator[object]:
        """Use it inside this block, where its imports work and its faults are caught."""
        with _fresh_imports(path), self.catch_errors(name):
            yield self._load(path, name)

    @contextlib.contextmanager
    def catch_errors(self, name: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            _silence_unused_elaboratables()
            if isinstance(error, UserError):
                raise
            raise self.error(_format_error(error, name, self.kind)) from error

    def _load(self, path: Path, name: str) -> object:
        try:
            code = compile(path.read_bytes(), str(path.absolute()), "exec", dont_inherit=True)
        except OSError as error:
            raise self.error(
                f"cannot read {path}: {error.strerror}; give the path of a Python file"
            ) from None
        title = f"studio2_{self.kind}"
        module = sys.modules[title] = types.ModuleType(title)
        module.__file__ = str(path.absolute())
        exec(code, vars(module))
        if not hasattr(module, name):
            own = (k for k, v in vars(module).items() if getattr(v, "__module__", "") == title)
            names = ", ".join(other for other in own if other[0] != "_") or "nothing to call"
            raise self.error(f"{path} has no {name}; it has {names}")
        return getattr(module, name)


def gateware_error_message(error: Exception) -> str | None:
    """One line, if the error comes from a mistake in `hdl/`."""
    if not any(file.startswith(_GATEWARE) for file, _ in _traceback_locations(error)):
        return None
    _silence_unused_elaboratables()
    return _format_error(error, "console", "design")


def _traceback_locations(error: BaseException) -> list[tuple[str, int | None]]:
    if isinstance(error, SyntaxError):
        return [(error.filename or "", error.lineno)]
    return [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]


def _format_error(error: BaseException, name: str, kind: str) -> str:
    """Names the deepest line that is not in a library."""
    places, text = (
        _traceback_locations(error),
        error.msg if isinstance(error, SyntaxError) else str(error),
    )
    own = [f"{_relative_path(file)}:{line}" for file, line in places if not _is_library(file)]
    text = "".join(filter(str.isprintable, " ".join(text.split())))[:_MAX_MESSAGE_LENGTH]
    is_ours = places[-1][0].startswith(_TRANSLATOR)
    fix = "this is a fault in studio2, so please report it" if is_ours else f"correct the {kind}"
    return f"{own[-1] if own else name}: {type(error).__name__}: {text}; {fix}"


def _relative_path(file: str) -> str:
    with contextlib.suppress(ValueError, OSError):
        return str(Path(file).relative_to(Path.cwd()))
    return file


@functools.cache
def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    amaranth = importlib.import_module("amaranth").__path__
    ours = [_PACKAGE / name for name in ("cli", "constraints", "files", "firmware", "sim")]
    return (*(f"{folder}{os.sep}" for folder in (*folders, *amaranth, *ours)), "<")


def _is_library(file: str) -> bool:
    """Our gateware is the user's to edit, wherever it is installed."""
    return file.startswith(_library_folders()) and not file.startswith(_GATEWARE)


def _silence_unused_elaboratables() -> None:
    """Amaranth would warn of each part that the failure left, as it does after a traceback."""
    from amaranth.hdl import UnusedElaboratable

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusedElaboratable)
        gc.collect()
    UnusedElaboratable._MustUse__silence = True  # type: ignore[assignment]


@contextlib.contextmanager
def _fresh_imports(path: Path) -> Iterator[None]:
    """Lets a file import the files beside it, always from their source as it is now."""
    importlib.import_module("amaranth.lib.memory")  # from its compiled files, while we still may
    saved = sys.path[:], sys.pycache_prefix, sys.dont_write_bytecode
    before = set(sys.modules)
    sys.path.insert(0, str(path.resolve().parent))
    sys.pycache_prefix, sys.dont_write_bytecode = os.devnull, True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path[:], sys.pycache_prefix, sys.dont_write_bytecode = saved
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__file__", None)
            is_package = file is None and hasattr(sys.modules[name], "__path__")
            if name.partition(".")[0] != "studio2" and (is_package or not _is_library(file or "<")):
                del sys.modules[name]
