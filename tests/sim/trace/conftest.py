import pytest

# `count` goes up through a mirror once a frame, and the beeper sounds when it reaches 5.
COUNTER = """
        org $0400
count = $0810
        dw start
start:  ldi $0C
        phi r4
        ldi <count
        plo r4
        ldi 0
        str r4
frame:  glo r9
        str r2
        sex r2
.wait:  glo r9
        xor
        bz .wait
tick:   ldn r4
        adi 1
        str r4
        xri 5
        bnz frame
beep:   seq
        br frame
never:  br never
"""


@pytest.fixture
def counter(source):
    return str(source(COUNTER))


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
