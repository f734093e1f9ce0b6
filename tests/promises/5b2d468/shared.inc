load    macro   register, value
        ldi     >(value)
        phi     register
        ldi     <(value)
        plo     register
        endm
wait    MACRO   turns
        ldi     turns
.turn:  smi     1
        bnz     .turn
        ENDM
