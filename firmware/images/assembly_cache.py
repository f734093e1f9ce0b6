"""Keeps our own programs assembled, since assembling them would be a third of a warm start."""

import contextlib
import hashlib
import pickle
from pathlib import Path

from studio2.files.errors import UserError
from studio2.files.folders import cache_folder
from studio2.files.inputs import tracking_inputs
from studio2.files.writing import write_file
from studio2.hdl import spec

from ..asm.assemble import assemble
from ..asm.program import Program

_FIRMWARE = Path(__file__).parent.parent
_DIGEST_BYTES = hashlib.sha256().digest_size


def assemble_cached(source: Path) -> Program:
    """An entry is used only if it, its sources and the assembler are all as they were."""
    entry = cache_folder() / f"{source.parent.name}-{source.stem}.program"
    with contextlib.suppress(Exception):  # a damaged pickle can raise anything
        with tracking_inputs(enabled=False):
            contents = entry.read_bytes()
        digest, packed = contents[:_DIGEST_BYTES], contents[_DIGEST_BYTES:]
        program: Program = pickle.loads(packed)
        if digest == _digest(source, program, packed):
            return program
    program = assemble(source)
    packed = pickle.dumps(program)
    with contextlib.suppress(OSError, UserError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        write_file(entry, _digest(source, program, packed) + packed)
    return program


def _digest(source: Path, program: Program, packed: bytes) -> bytes:
    code = [*_FIRMWARE.glob("*.py"), *(_FIRMWARE / "asm").glob("*.py"), Path(spec.__file__)]
    digest = hashlib.sha256(bytes(source) + packed)
    for path in (*sorted(code), *program.files):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.digest()
