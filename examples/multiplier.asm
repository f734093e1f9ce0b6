; Fills the screen with the squares of 0 to 127, two bytes each, from the multiplier on port 4.

SCREEN  = $0900

        org     $0400
        dw      start
start:  ldi     >SCREEN
        phi     r4
        ldi     <SCREEN
        plo     r4
        sex     r4
square: glo     r4
        shr
        str     r4
        out     4               ; OUT also moves R4 on
        dec     r4
        out     4
        dec     r4
        inp     4
        inc     r4
        inp     4
        inc     r4
        glo     r4
        bnz     square
done:   br      done
