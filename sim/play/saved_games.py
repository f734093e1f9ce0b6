"""The folder of saves for one game. docs/states.md says what is kept.

Each file is written by one player only, and always whole, so players need no lock.
"""

import contextlib
import hashlib
import re
import secrets
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

from studio2.firmware import Cartridge
from studio2.firmware.files.inputs import noting_inputs
from studio2.firmware.files.writing import OutputError, write_file
from studio2.firmware.images.cartridge import checksum, paginate
from studio2.firmware.images.ours import GAMES, SYSTEM_SOURCES, built_in, our_system_rom

from ..errors import SimulationError
from ..folders import data_folder
from ..history.named_values import values_in
from ..history.state_file import SUFFIX, State, read_state
from ..machine import Machine

RECENT = 20
MOST_SAVES, MOST_BYTES = 100, 256 << 20

#: Our ROMs as they were released, by their CRC-32. A game's saves are found after it has changed.
RELEASED_ROMS = {
    0x6791F908: "studio2",
    0x3839BB03: "studio3",
    0x84261F10: "blackjack",
    0x357C2C88: "blackjack-paddle",
}
_NAME = re.compile(r"(?P<kind>auto|quick)-(?P<run>\d{8}-\d{6}-[0-9a-f]{8})-(?P<number>\d+)")


@dataclass(frozen=True)
class Save:
    path: Path
    is_quick: bool
    run: str
    time: float  #: Of its last change.
    size: int
    contents: bytes | None = None  #: If it could not be written.

    def read(self) -> State:
        with noting_inputs(enabled=False):  # its player may write it again
            return read_state(self.contents or self.path)


class SavedGames:
    """One run's view of the saves of whatever a machine is running."""

    def __init__(self, machine: Machine) -> None:
        library, (cartridge, system_rom) = machine._library, machine._roms
        self._console = library.description.family if library.is_console else None
        self._system_rom = _system_rom_name(system_rom or b"", library.description.family)
        kind, game = (self._console or library.name)[:60], _cartridge_name(cartridge)
        contents = f"{game}-{self._system_rom}" if self._console else _design_digest(machine)
        self.folder = data_folder() / "states" / _file_name(f"{kind}-{contents}")
        # Saves of version 1 lie beside the folders. Their names leave out a game's system ROM.
        own = [f"{crc:08x}" for crc, name in RELEASED_ROMS.items() if name == self._console]
        old_names = (
            [game]
            if game
            else own
            if self._system_rom == "system" and own
            else [_crc(system_rom or b"")]
        )
        self._old_stems = [_file_name(f"{kind}-{name}") for name in old_names]
        self._run = time.strftime("%Y%m%d-%H%M%S-") + secrets.token_hex(4)
        self._count = 0
        self._unwritten: list[Save] = []

    def new_path(self, *, quick: bool) -> Path:
        """A name that no other save has."""
        self._count += 1
        return self.folder / f"{'quick' if quick else 'auto'}-{self._run}-{self._count}{SUFFIX}"

    def write(self, path: Path, contents: bytes) -> None:
        """Even if this raises, the save can be had for as long as the run lasts."""
        self._unwritten = [save for save in self._unwritten if save.path != path][-RECENT:]
        try:
            is_new = not path.exists()
            self.folder.mkdir(parents=True, exist_ok=True)
            write_file(path, contents)
        except (OSError, OutputError) as error:
            save = Save(path, path.stem.startswith("quick"), self._run, time.time(), 0, contents)
            self._unwritten.append(save)
            cause = getattr(error.__cause__ or error, "strerror", None) or error
            raise OutputError(
                f"cannot save in {self.folder.parent}: {cause}; set STUDIO2_DATA to another folder"
            ) from None
        if is_new:
            self._prune()

    def saves(self) -> list[Save]:
        """The latest first."""
        found = (*self._in_folder(), *self._of_version_1(), *self._unwritten)
        return sorted({save.path: save for save in found}.values(), key=_age, reverse=True)

    def latest_quick_save(self) -> Save | None:
        """This run's own comes before another window's."""
        quick = [save for save in self.saves() if save.is_quick]
        return next((save for save in quick if save.run == self._run), quick[0] if quick else None)

    def _in_folder(self) -> list[Save]:
        """Any other file there is the user's own."""
        names = ((path, _NAME.fullmatch(path.stem)) for path in self.folder.glob(f"*{SUFFIX}"))
        found = (_save(path, name["kind"] == "quick", name["run"]) for path, name in names if name)
        return list(filter(None, found))

    def _of_version_1(self) -> list[Save]:
        """They are never written or removed."""
        found = (
            _save(self.folder.with_name(f"{stem}-{kind}{SUFFIX}"), kind == "quick", "")
            for stem in self._old_stems
            for kind in ("quick", "last")
        )
        return [save for save in found if save and not self._has_other_system_rom(save)]

    def _has_other_system_rom(self, save: Save) -> bool:
        with contextlib.suppress(SimulationError):  # loading it will say what is wrong
            state = save.read()
            return _system_rom_name(state.roms.system_rom or b"", state.console) != self._system_rom
        return False

    def _prune(self) -> None:
        """The shortest go first, and the recent ones last."""
        saves = sorted(self._in_folder(), key=_age, reverse=True)
        if len(saves) <= MOST_SAVES and sum(save.size for save in saves) <= MOST_BYTES:
            return
        lengths = {}
        for save in saves:
            with contextlib.suppress(SimulationError):  # what cannot be read is left alone
                lengths[save] = save.read().moment
        saves = list(lengths)
        quick, auto = ([save for save in saves if save.is_quick == kind] for kind in (True, False))
        recent = {*quick[:RECENT], *auto[:RECENT]}
        for run in list(dict.fromkeys(save.run for save in auto))[:RECENT]:
            own = [save for save in auto if save.run == run]
            recent |= {own[0], max(own, key=lengths.__getitem__)}
        always = {*quick[:1], *auto[:1], *sorted(saves, key=lengths.__getitem__)[-1:]}
        count, size = len(saves), sum(save.size for save in saves)
        for save in sorted({*saves} - always, key=lambda s: (s in recent, lengths[s], _age(s))):
            if count <= MOST_SAVES and size <= MOST_BYTES:
                break
            with contextlib.suppress(OSError):  # another player may have been quicker
                save.path.unlink()
            count, size = count - 1, size - save.size


def _save(path: Path, is_quick: bool, run: str) -> Save | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Save(path, is_quick, run, status.st_mtime, status.st_size)


def _age(save: Save) -> tuple[float, str, int]:
    """A file system's clock may be too coarse to tell two saves apart."""
    name = _NAME.fullmatch(save.path.stem)
    return save.time, save.run, int(name["number"]) if name else 0


def _file_name(text: str) -> str:
    return "".join(c if c.isalnum() else "-" for c in text)


def _crc(contents: bytes) -> str:
    return f"{zlib.crc32(contents):08x}"


def _system_rom_name(rom: bytes, console: str) -> str:
    is_ours = RELEASED_ROMS.get(zlib.crc32(rom)) == console or (
        console in SYSTEM_SOURCES and rom == our_system_rom(console)
    )
    return "system" if is_ours else _crc(rom)


def _cartridge_name(cartridge: Cartridge | None) -> str:
    if not (cartridge and cartridge.pages):
        return ""
    if name := RELEASED_ROMS.get(checksum(cartridge)):
        return name
    # The title comes first, since assembling takes a while.
    likely = (
        name for name in GAMES if set(name.split("-")) == set(cartridge.title.lower().split())
    )
    ours = (name for name in likely if cartridge.pages == paginate(built_in(name).memory))
    return next(ours, f"{checksum(cartridge):08x}")


def _design_digest(machine: Machine) -> str:
    """Of its ports and its memories at power-on. Loading a save checks all the rest."""
    model = machine._model
    values = values_in(zlib.decompress(machine._timeline.power_on.packed), model.layout)
    contents = {
        value.data.rstrip(b"\0") for name, value in values.items() if name.startswith("memory ")
    }
    ports = sorted([*model.description.inputs, *model.description.outputs])
    return hashlib.sha256(repr((ports, sorted(contents - {b""}))).encode()).hexdigest()[:16]
