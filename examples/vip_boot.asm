; In place of the VIP's monitor: moves up to 8000, lets the RAM in, and runs it with P = 0.

        org     0
        lbr     $8000 + high_up
high_up:
        out     4
        db      0
        lbr     0
