; For --syntax asmx
        .cpu    1802
twice   macro   value
        ldi     value
        ldi     >value
        endm
        .org    400h
Start:  twice   8 | 1 & 1
.loop   bnz     .loop
        .db     "A\n", -7 / 2
        .dw     Start
        hex     0102FF
