"""Loads a user's design, and turns whatever goes wrong in it into one line."""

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
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from studio2.firmware import FirmwareError, Program
from studio2.hdl import facts

from ..errors import SimulationError

if TYPE_CHECKING:
    from amaranth.lib.wiring import Component

    from .translate.survey import Survey

#: "FILE.py:NAME", or what that names.
DesignSource: TypeAlias = "str | os.PathLike[str] | Callable[[], Component]"

_GATEWARE = f"{Path(facts.__file__).parent}{os.sep}"
_MODULE = "studio2_design"
_LONGEST_MESSAGE = 300


class Design:
    """A way to make a component, afresh each time."""

    def __init__(self, source: DesignSource) -> None:
        self.path: Path | None = None
        #: The `program` of the component that was made last, if it has one.
        self.program: Program | None = None
        self._source = source
        if isinstance(source, str | os.PathLike):
            file, _, self.name = os.fspath(source).rpartition(":")
            if not (file and self.name.isidentifier()):
                raise SimulationError(
                    f"{os.fspath(source)!r} names no design; write FILE.py:NAME, "
                    "as in examples/elf.py:Elf"
                )
            self.path = Path(file)
        else:
            self.name = getattr(source, "__name__", type(source).__name__)

    @classmethod
    def console(cls) -> "Design":
        """Ours, with blank ROMs."""

        def console() -> "Component":
            from studio2.hdl import Console

            return Console(system_rom=bytes(max(facts.SYSTEM_ROM_SIZES)))

        return cls(console)

    @contextlib.contextmanager
    def component(self) -> Iterator["Component"]:
        """Elaborate it inside this block, where its imports work and its faults are caught."""
        from amaranth.lib.wiring import Component

        with _fresh_imports(self.path), self._explained():
            make: Any = self._load(self.path) if self.path else self._source
            if not isinstance(make, Component) and not callable(make):
                raise SimulationError(f"{self.name} cannot be called; name a class or a function")
            part = make if isinstance(make, Component) else make()
            if not isinstance(part, Component):
                raise SimulationError(
                    f"{self.name}() gives {type(part).__name__}, not a wiring.Component; "
                    "derive the design from that, so that it declares its ports"
                )
            program = getattr(part, "program", None)
            self.program = program if isinstance(program, Program) else None
            yield part

    def survey(self) -> "Survey":
        with self.component() as part:
            from .translate.internals import elaborate
            from .translate.survey import Survey

            return Survey(part, elaborate(part))

    def header(self, survey: "Survey | None" = None) -> str:
        """The design as C++."""
        survey = survey or self.survey()
        with self._explained():
            from .translate.header import generate

            return generate(survey)

    def _load(self, path: Path) -> object:
        try:
            code = compile(path.read_bytes(), str(path.absolute()), "exec", dont_inherit=True)
        except OSError as error:
            raise SimulationError(
                f"cannot read {path}: {error.strerror}; give the path of a Python file"
            ) from None
        module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
        module.__file__ = str(path.absolute())
        exec(code, vars(module))
        if not hasattr(module, self.name):
            own = (k for k, v in vars(module).items() if getattr(v, "__module__", "") == _MODULE)
            names = ", ".join(name for name in own if name[0] != "_") or "nothing to call"
            raise SimulationError(f"{path} has no {self.name}; it has {names}")
        return getattr(module, self.name)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            is_ours = isinstance(error, SimulationError | FirmwareError)
            message = str(error) if is_ours else _explain(error, self.name)
            kind = FirmwareError if isinstance(error, FirmwareError) else SimulationError
            _silence_unused_parts()
            raise kind(message) from error


def gateware_fault(error: Exception) -> str | None:
    """One line, if the error comes from a mistake in `hdl/`."""
    if not any(file.startswith(_GATEWARE) for file, _ in _places(error)):
        return None
    _silence_unused_parts()
    return _explain(error, "console")


def _places(error: BaseException) -> list[tuple[str, int | None]]:
    if isinstance(error, SyntaxError):
        return [(error.filename or "", error.lineno)]
    return [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]


def _explain(error: BaseException, name: str) -> str:
    """Names the deepest line that is not in a library."""
    places, text = _places(error), error.msg if isinstance(error, SyntaxError) else str(error)
    own = [f"{_short(file)}:{line}" for file, line in places if not _is_library(file)]
    text = "".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST_MESSAGE]
    is_ours = places[-1][0].startswith(str(Path(__file__).with_name("translate")))
    fix = "this is a fault in studio2, so please report it" if is_ours else "correct the design"
    return f"{own[-1] if own else name}: {type(error).__name__}: {text}; {fix}"


def _short(file: str) -> str:
    with contextlib.suppress(ValueError, OSError):
        return str(Path(file).relative_to(Path.cwd()))
    return file


@functools.cache
def _libraries() -> tuple[str, ...]:
    folders = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    amaranth = importlib.import_module("amaranth").__path__
    ours = [Path(__file__).parents[2] / name for name in ("cli", "constraints", "firmware", "sim")]
    return (*(f"{folder}{os.sep}" for folder in (*folders, *amaranth, *ours)), "<")


def _is_library(file: str) -> bool:
    """Our gateware is the user's to edit, wherever it is installed."""
    return file.startswith(_libraries()) and not file.startswith(_GATEWARE)


def _silence_unused_parts() -> None:
    """Amaranth would warn of each part that a failed design left, as it does after a traceback."""
    from amaranth.hdl import UnusedElaboratable

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusedElaboratable)
        gc.collect()
    UnusedElaboratable._MustUse__silence = True  # type: ignore[assignment]


@contextlib.contextmanager
def _fresh_imports(path: Path | None) -> Iterator[None]:
    """Lets a design import the files beside it, always from their source as it is now."""
    if path is None:
        yield
        return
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
