; A keypad test for the VIP. Key n lights row n of a column of 16, and beeps while it is down.
; The picture is the 1 KB at 0C00, with eight scan lines to a row.

PICTURE = $0C00

        org     0
start:  ldi     >PICTURE - 1
        phi     r2              ; the stack is just below the picture
        ldi     $FF
        plo     r2
        ldi     <frame
        plo     r1
        ldi     <main
        plo     r3
        ldi     0
        phi     r1
        phi     r3
        sep     r3

resume: ldxa
        ret
frame:  nop                     ; an odd number of cycles keeps the picture in step
        dec     r2
        sav
        dec     r2
        str     r2
        ldi     >PICTURE
        phi     r0
        ldi     0
        plo     r0
        b1      $               ; INT stays low until EF1 rises
        br      resume

main:   sex     r2
        dec     r2
        inp     1               ; the display on
scan:   ldi     >PICTURE
        phi     r4
        ldi     0
        plo     r4              ; the byte to draw
        plo     r5              ; the key
        plo     r6              ; not 0 once a key has been down
key:    glo     r5
        str     r2
        out     2
        dec     r2
        ldi     $81             ; the ends of a bar
        bn3     .draw
        ldi     $FF
        plo     r6
.draw:  phi     r6
        ldi     64
        plo     r7
.byte:  ghi     r6
        str     r4
        inc     r4
        dec     r7
        glo     r7
        xri     8               ; the last scan line stays dark
        bnz     .byte
.gap:   inc     r4
        dec     r7
        glo     r7
        bnz     .gap
        inc     r5
        glo     r5
        xri     16
        bnz     key
        glo     r6
        bz      .quiet
        seq
        br      scan
.quiet: req
        br      scan

; In place of the VIP's monitor: moves up to 8000, lets the RAM in, and runs it with P = 0.
        org     $8000
boot:   lbr     .high_up
.high_up:
        out     4
        db      0
        lbr     start
