; Every directive, number form and operator of version 1 of the syntax.
        TITLE   "Stored, 1977"
        include "shared.inc"
later   =       finish - start
count   EQU     3
        org     $0400
        dw      start, later
start   ldi     255
        LDI     $FE
        ldi     #FD
        ldi     0xFC
        ldi     0FBh
        ldi     %1010
        ldi     0b1011
        ldi     1100b
        ldi     'A'
.again: load    r4, table
        load    R15, $ + 2
        bnz     .again
        wait    count
        wait    count + 1
        glo     count * 2
        out     2
        inp     7
        lbr     start.again
        br      *
        .db     <table, LOW(table), A.0(table), >table, HIGH(table), A.1(table)
        db      1 + 2 * 3, (1 + 2) * 3, 7 / 2, -7 / 2, 7 % 4, 1 << 2 + 1, 64 >> 1 + 1
        db      6 & 3 | 8, 6 ^ 3 & 1, 1 | 2 ^ 3, ~1 & $FF, !0, !5, -1, +1, >table + 1
        db      1 < 2, 2 <= 1, 3 > 2 == 1, 2 >= 3, 1 != 2, 4 & 4 == 4
        db      "text; not a comment", "a ""quote""", "back\n", 0
        if      count > 2
        db      1
        else
        db      2
        endif
        ds      5
        align   16
table:  pixels  "#..#"
        pixels  "#.#.#.#.#"
        assert  table % 16 == 0, "the table is not aligned"
        org     $0A10
        idl
        ldxa
        shrc
        rshl
        bpz     $
        lsie
        nbr     $
        mark
        org     $0FFE
finish: dw      $1234
        end
        this is never read
