; How the card games use the registers.
;
; Subroutines run with P = pc and X = sp, and sp points at a free byte. `call` and `return` keep
; D and DF, and together take 54 cycles. A subroutine may overwrite D, DF, var, src, dst, t and u;
; it keeps `hand`, and keeps `cursor` unless it draws.
;
; Nothing uses a three-cycle instruction, since one that meets the display interrupt garbles the
; frame. So branches stay within a page, and `call` is the only way to another.

        include "console.inc"

pc      = r3
caller  = r4
returner = r5
hand    = r6                    ; a record in page 08
var     = r7                    ; any byte in page 08
src     = ra
spare   = rb                    ; high byte only, and not across a call
cursor  = rc                    ; y * ROW in the high byte, x in the low
dst     = rd
t       = re
u       = rf

call    macro   routine
        sep     caller
        dw      routine
        endm

return  macro
        sep     returner
        endm

push    macro
        stxd
        endm

pop     macro
        inc     sp
        ldn     sp
        endm

load    macro   register, address
        ldi     >(address)
        phi     register
        ldi     <(address)
        plo     register
        endm

; LDI 0 in one byte: these games never scroll.
zero    macro
        glo     scroll
        endm

; Makes `call` and `return` work.
set_up_calls macro
        assert  >do_call == >do_return
        ldi     >do_call
        phi     caller
        phi     returner
        ldi     <do_call
        plo     caller
        ldi     <do_return
        plo     returner
        endm

; Points `var` at a variable.
point   macro   variable
        ldi     <(variable)
        plo     var
        endm

; Points `var` at a field of `hand`.
field   macro   offset
        glo     hand
        adi     offset
        plo     var
        endm

select  macro   record
        ldi     <(record)
        plo     hand
        endm

; Calls a routine with a constant in D.
with    macro   value, routine
        ldi     <(value)
        call    routine
        endm

size    macro   width, height
        db      height << 4 | width
        endm

; Key presses, as take_key reports them: the keypad plus the key's number.
PAD_A   = $10
PAD_B   = $20

; A hand's record. BET is close enough to reach with `inc hand`.
CARDS   = 0                     ; how many
BET     = 1                     ; 0 before the bet, and again once it is settled
HARD    = 2                     ; the count with every ace as 1
HAS_ACE = 3
HAND_SIZE = 4

get_bet macro
        inc     hand
        ldn     hand
        dec     hand
        endm

; Adds the byte at `sp` to the amount at `var`: a byte of 0-99, then one of hundreds. It runs on
; only after a carry, with the new hundreds in D.
add_to_amount macro below_zero, in_range
        ldn     var
        add
        str     var
        smi     200
        bdf     below_zero
        adi     100
        bnf     in_range
        str     var
        inc     var
        ldn     var
        adi     1
        str     var
        endm

; What must follow at `below_zero`.
borrow_hundred macro
        adi     (200 + 100) & $FF
        str     var
        inc     var
        ldn     var
        smi     1
        str     var
        endm

RANKS   = 13                    ; numbered from 0, the ace, to 12, the king
