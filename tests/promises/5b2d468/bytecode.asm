; Saved on Windows: “quotes”, 5 €, café
        title "Windows"
        include "bytecode.inc"
        org $400
start:  let     v1, 5
.again: random  v2, $3F
        sum     v1, v2
        point   GLYPHS
        gosub   rom_blip
        when    v1, 9
        if_set  v1, .again
        goto    start
