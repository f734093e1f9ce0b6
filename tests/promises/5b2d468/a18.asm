; For --syntax a18
count   EQU     3
        ORG     400H
start   LOAD    R3, table
        LDI     HIGH table + 32
        IF      count GT 2
        SEQ
        ENDI
table   BYTE    1, count SHL 2
        WORD    start
        TEXT    "text"
        END
