"""Takes the one ROM image out of a zip file, without writing anything."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath

from ..errors import FirmwareError

MAX_ENTRIES = 20_000
_ENTRY = b"PK\1\2"
# MAME names a system ROM's chips for their places on the board. By their size, in the order of
# their addresses: the Studio II's, and the Studio III's, whose last also pads 0800-0BFF.
_CHIP_SETS = {512: (11, 12, 13, 14), 1024: (13, 14, 12, 12)}
_IMAGE_SUFFIXES = (
    ".st2",
    ".bin",
    ".rom",
    ".hex",
)  # by preference, where one game comes in several forms
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, OverflowError)


def is_zip(contents: bytes) -> bool:
    return contents.startswith((b"PK\3\4", b"PK\5\6"))


def extract_image(contents: bytes, limit: int) -> tuple[str, bytes]:
    """Its name, and at most `limit` + 1 bytes of it. A set of chips is joined into one."""
    if contents.count(_ENTRY) > MAX_ENTRIES:
        raise FirmwareError(f"the zip holds over {MAX_ENTRIES:,} files; unpack the one you want")
    try:
        with zipfile.ZipFile(io.BytesIO(contents)) as archive:
            names, image = _chip_set(archive) or [_choose_image(archive.namelist())], b""
            for member in map(archive.getinfo, names):
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError  # the others cannot be unpacked a little at a time
                with archive.open(member) as file:
                    image += file.read(limit + 1)
    except (RuntimeError, NotImplementedError):
        raise FirmwareError(
            "the zip is encrypted, or packed in an unusual way; unpack it"
        ) from None
    except _ZIP_ERRORS:
        raise FirmwareError("the zip is damaged or cut short; copy it again") from None
    if is_zip(image):
        raise FirmwareError("the zip holds another zip; unpack it")
    return names[0] if len(names) == 1 else "chips.rom", image


def _chip_set(archive: zipfile.ZipFile) -> list[str]:
    for size, places in _CHIP_SETS.items():
        chips = [each.filename for each in archive.infolist() if each.file_size == size]
        found = [[name for name in chips if name.lower().endswith(f".ic{n}")] for n in places]
        if all(len(names) == 1 for names in found):
            return [names[0] for names in found]
    return []


def _choose_image(names: list[str]) -> str:
    files = {name: PurePosixPath(name.lower()) for name in names if not name.endswith("/")}
    files = {name: path for name, path in files.items() if not path.name.startswith(".")}
    images = {name: path for name, path in files.items() if path.suffix in _IMAGE_SUFFIXES}
    if len({path.with_suffix("") for path in images.values()}) == 1:
        return min(images, key=lambda name: _IMAGE_SUFFIXES.index(images[name].suffix))
    # Homebrew comes as game.st2 beside the assembler's game.asm.bin.
    games = {path.parent / path.name.partition(".")[0] for path in images.values()}
    headed = [name for name, path in images.items() if path.suffix == _IMAGE_SUFFIXES[0]]
    if len(games) == len(headed) == 1:
        return headed[0]
    if len(files) == 1:
        return next(iter(files))
    if images:
        raise FirmwareError(f"the zip holds {len(images)} ROM images; unpack the one that you want")
    raise FirmwareError(
        f"the zip holds no {', '.join(_IMAGE_SUFFIXES)} file; find one with a cartridge"
    )
