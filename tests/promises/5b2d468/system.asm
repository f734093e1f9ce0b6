; A system ROM that shows page 09, and counts the frames in which each key of keypad B is down.
        org     0
        dis
        db      0
        ldi     8
        phi     r2
        ldi     $FF
        plo     r2
        ldi     <interrupt
        plo     r1
        ldi     9
        phi     r5
        ldi     4
        phi     r6
        ldi     <main
        plo     r3
        ret
        db      $23
return: ldxa
        ret
interrupt:
        nop
        dec     r2
        sav
        dec     r2
        str     r2
        ldi     9
        phi     r0
        ldi     0
        plo     r0
        inc     r7
        br      return
main:   dec     r2
        inp     1
        inc     r2
.frame: glo     r7
        plo     r6
        ori     $80
        plo     r5
        ldn     r6              ; a byte of the cartridge
        str     r5
        ldi     10
        plo     r5
        req
.key:   dec     r5
        glo     r5
        dec     r2
        str     r2
        out     2
        bn3     .b
        seq
.b:     bn4     .next
        ldn     r5
        adi     1
        str     r5
.next:  glo     r5
        bnz     .key
.wait:  bn1     .wait
        br      .frame
