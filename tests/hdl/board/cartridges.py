"""Cartridges that make a board's behaviour easy to see."""

import random

# Every line differs and every frame differs, and NOP shortens lines. It takes the interrupt over,
# and lets DMA run through 1 KB of noise from a different place each time.
NOISE = """
        org $0400
        dw start
start:  ldi >handler
        phi r1
        ldi <handler
        plo r1
        ldi 0
        plo r6
loop:   nop
        sex r2
        sex r2
        br loop
leave:  ret
handler:
        dec r2
        sav
        inc r6
        glo r6
        plo r0
        ldi $0A
        phi r0
.wait:  b1 .wait
        br leave
        org $0A00
""" + "".join(f" db {byte}\n" for byte in random.Random(1).randbytes(0x600))

# Shows keypad A in the first ten rows' first byte, and B in the next ten.
KEY_LAMPS = """
        org $0400
        dw start
start:  ldi 9
        phi r4
        phi r5
again:  ldi 0
        plo r4
        plo r6
        ldi 80
        plo r5
key:    sex r2
        glo r6
        str r2
        out 2
        dec r2
        ldi 0
        bn3 .a
        ldi $FF
.a:     str r4
        ldi 0
        bn4 .b
        ldi $FF
.b:     str r5
        glo r4
        adi 8
        plo r4
        adi 80
        plo r5
        inc r6
        glo r6
        xri 10
        bnz key
        br again
"""


def lamps(picture):
    """The keys that KEY_LAMPS shows as down."""
    return {f"{'AB'[row // 10]}{row % 10}" for row in range(20) if picture.pixel(0, 4 * row)}
