import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio2.sim import KeyScript, SimulationError

presses = st.lists(
    st.tuples(st.sampled_from(["A0", "a9", "B5", "clear"]), st.integers(0, 30), st.integers(1, 9))
)


@given(presses, st.sampled_from([",", " , ", "\n", "\r\n", " # note, A1@1\n\n", ",,", " "]))
def test_a_key_is_down_while_any_item_holds_it(items, separator):
    script = KeyScript(separator.join(f"{key}@{frame}:{held}" for key, frame, held in items))
    for now in range(42):
        down = {key.upper() for key, frame, held in items if frame <= now < frame + held}
        assert script.keys_at(now) == KeyScript(str(script)).keys_at(now) == down


def test_the_default_hold_is_six_frames():
    assert [frame for frame in range(20) if KeyScript("A1@5").keys_at(frame)] == [*range(5, 11)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_files(source, encoding):
    path = source("# é\r\n b0 @ 90 ,\r\n\r\nA1@40 : 10\r\n".encode(encoding), "keys")
    assert str(KeyScript.read(path)) == "A1@40:10\nB0@90:6\n"


@pytest.mark.parametrize(
    "item",
    ["A1", "A1@", "A1@-1", "C1@5", "A10@5", "A1@5:0", "A1@5:", "A1@1.5", "A1@5;A2@6", "A1@\u0665"],
)
def test_mistakes_name_their_line(source, item):
    with pytest.raises(SimulationError, match="keys:2: "):
        KeyScript.read(source(f"A1@1\n{item}", "keys"))


@given(presses, st.lists(st.integers(0, 42)), st.integers(0, 42))
def test_frames_in_any_order_and_the_rest_of_a_script(items, frames, start):
    script = KeyScript(" ".join(f"{key}@{frame}:{held}" for key, frame, held in items))
    for now in frames:
        down = {key.upper() for key, frame, held in items if frame <= now < frame + held}
        assert script.keys_at(now) == down
    left = sorted((frame, key.upper(), held) for key, frame, held in items if frame + held > start)
    text, rest = (
        "".join(f"{k}@{frame}:{held}\n" for frame, k, held in left),
        script.from_frame(start),
    )
    assert str(rest) == text
    assert (rest.is_longer_than(len(text)), rest.is_longer_than(0)) == (False, bool(text))


def test_a_long_script_takes_little_more_memory_than_its_file(source):
    path = source("".join(f"A{n % 10}@{7 * n}:3\n" for n in range(50_000)), "keys")
    tracemalloc.start()
    try:
        script = KeyScript.read(path)
        assert script.keys_at(7 * 49_999) == {"A9"}
        kept = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert kept < 3 * path.stat().st_size
