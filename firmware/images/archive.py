"""Takes the one ROM image out of a zip file, without writing anything."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath

from ..errors import FirmwareError

_IMAGES = (".st2", ".bin", ".rom", ".hex")  # by preference, where one game comes in several forms
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, OverflowError)


def is_zip(contents: bytes) -> bool:
    return contents.startswith((b"PK\3\4", b"PK\5\6"))


def only_image(contents: bytes, limit: int) -> bytes:
    """At most `limit` + 1 bytes of it."""
    try:
        with zipfile.ZipFile(io.BytesIO(contents)) as archive:
            member = archive.getinfo(_choose(archive.namelist()))
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError  # the others cannot be unpacked a little at a time
            with archive.open(member) as file:
                image = file.read(limit + 1)
    except (RuntimeError, NotImplementedError):
        raise FirmwareError(
            "the zip is encrypted, or packed in an unusual way; unpack it"
        ) from None
    except _DAMAGE:
        raise FirmwareError("the zip is damaged or cut short; copy it again") from None
    if is_zip(image):
        raise FirmwareError("the zip holds another zip; unpack it")
    return image


def _choose(names: list[str]) -> str:
    files = {name: PurePosixPath(name.lower()) for name in names if not name.endswith("/")}
    files = {name: path for name, path in files.items() if not path.name.startswith(".")}
    images = {name: path for name, path in files.items() if path.suffix in _IMAGES}
    if len({path.with_suffix("") for path in images.values()}) == 1:
        return min(images, key=lambda name: _IMAGES.index(images[name].suffix))
    if len(files) == 1:
        return next(iter(files))
    if images:
        raise FirmwareError(f"the zip holds {len(images)} ROM images; unpack the one that you want")
    raise FirmwareError(f"the zip holds no {', '.join(_IMAGES)} file; find one with a cartridge")
