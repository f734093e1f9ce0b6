"""A program that shows what it finds of a console's wiring, and a run of it."""

import random
import tempfile
from pathlib import Path

import numpy as np

from studio2.firmware import assemble

from .columns import RandomStimulus, delayed

LINE = 112
KEYS = [(0x2AA, 0x0CC), (0x155, 0x30F), (0x0F3, 0x336), (0x30C, 0x0F1), (0x1C6, 0x239)]

# It lets a frame go by. Then the picture starts a page below the RAM.
# The RAM's first page has the probes and the keys, and the end of its second the stack.
_PROGRAM = """
        org 0
        dis
        db 0
        ldi <main
        plo r3
        ldi <handler
        plo r1
        ldi {ram} + 1
        phi r2
        ldi {ram}
        phi r4
        ldi 1
        phi r6
        ldi $FF
        plo r2
        sep r3
leave:  ldxa
        ret
handler:
        dec r2
        sav
        dec r2
        str r2
        ldi {ram} - 1
        phi r0
        ldi 0
        plo r0
.wait:  b1 .wait
        br leave
main:   lbr set_up
probes: {probes}
        bn1 $
        b1 $
        bn1 $
        b1 $
        sex r2
        inp 1
        sex r3
        ret
        db $63
frame:  bn1 frame
.after: b1 .after
        ldi $20
        plo r4
        ldi 0
        plo r6
key:    out 2
        out 4
        bn2 .a
        ori 1
.a:     bn3 .b
        ori 2
.b:     bn4 .show
        ori 4
.show:  str r4
        inc r4
        glo r4
        smi $30
        ldi 0
        bnf key
        seq
        br frame
        org $100
        db {table}
set_up: {set_up}
        lbr probes
"""


def cartridge_of(*pages):
    return {page: random.Random(page).randbytes(256) for page in pages}


def _probe(address):
    return f"ldi {address >> 8}|phi r5|ldi {address & 0xFF}|plo r5|ldn r5|str r4|inc r4"


def copy_page_code(source, target, length=256):
    """Code that copies the start of one page to another."""
    pointers = f"ldi {source}|phi r7|ldi {target}|phi r8|ldi 0|plo r7|plo r8"
    compare = f"xri {length}|" if length < 256 else ""
    return f"{pointers}\n.copy: lda r7|str r8|inc r8|glo r8|{compare}bnz .copy"


def rom_of(ram_page, probes, set_up=""):
    table = ",".join(f"{key},{key ^ 15}" for key in range(16))
    probing = "|".join(map(_probe, probes))
    text = _PROGRAM.format(ram=ram_page, probes=probing, table=table, set_up=set_up)
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "wiring.asm")).write_text(text.replace("|", "\n        "))
        memory = assemble(source).memory
    return bytes(memory.get(at, 0) for at in range(2048))


def expected_ram(probes, a, b):
    """What the program leaves below its stack while these keys are down."""
    keys = bytes(2 * (a >> key & 1) + 4 * (b >> key & 1) for key in range(16))
    return (bytes(probes.values()).ljust(0x20, b"\0") + keys).ljust(0x1FD, b"\0")


def run(play, frame_lines, picture_lines):
    """Returns each output in the enabled clocks before CLEAR, and in those during it."""
    frame = frame_lines * LINE
    running = (len(KEYS) + 2) * frame - 20 * LINE
    ce = RandomStimulus(1, running * 6 // 5).events(0.9)
    clock = delayed(np.cumsum(ce))
    # The keys change late in the picture, and the program reads them again just after it.
    a, b = np.take(KEYS, (clock - picture_lines[-8] * LINE) // frame - 1, axis=0, mode="clip").T
    seen = play({"ce": ce, "clear": clock >= running, "keys_a": a, "keys_b": b})
    assert np.count_nonzero(ce) > running + 8000
    halves = (slice(running), slice(running, None))
    return [{pin: levels[ce][half] for pin, levels in seen.items()} for half in halves]


def pictures(video, sync_n, sync_lines, picture_lines):
    """The line after vertical sync has no edge of its own (figure 4 of either datasheet)."""
    edges = np.flatnonzero(delayed(sync_n) > sync_n)[:-1]
    is_broad = sync_n[edges + 9] == 0
    found = []
    for first in np.flatnonzero(delayed(is_broad) > is_broad):
        lines = edges[first + picture_lines.start - sync_lines - 1 :][: len(picture_lines)]
        found.append(video[lines[:, None] + np.arange(32, 96)].ravel())
    return found
