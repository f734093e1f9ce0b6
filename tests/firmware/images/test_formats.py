import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio2.firmware import FirmwareError, load_cartridge, load_system_rom
from studio2.firmware.images.formats import write_image

PAGES = [4, 5, 6, 7, 10, 11, 12, 13, 14, 15]


def blocks(count):
    return [bytes([number]) * 256 for number in range(count)]


def st2(pages, count=None, title=b"Game"):
    """A file laid out as docs/formats.md says."""
    header = b"RCA2" + bytes([len(pages) + 1 if count is None else count, 1])
    header = (header.ljust(32, b"\0") + title).ljust(64, b"\0")[:64] + bytes(pages)
    return header.ljust(256, b"\0") + b"".join(blocks(len(pages)))


@pytest.fixture
def load(source):
    return lambda contents, name="game.bin": load_cartridge(source(contents, name))


@pytest.mark.parametrize(
    "contents", [st2([12, 4]), st2([12, 4], count=5), st2([12, 4]) + bytes(512)]
)
def test_st2_is_known_by_its_signature_and_may_miscount(load, contents):
    cartridge = load(contents)
    assert (cartridge.pages, cartridge.title) == (
        dict(zip([12, 4], blocks(2), strict=True)),
        "Game",
    )


def test_st2_is_written_as_specified():
    assert write_image(dict(zip([4, 12], blocks(2), strict=True)), "Game", ".ST2") == st2([4, 12])


@pytest.mark.parametrize(
    "pages", [[4], [4, 5], [4, 5, 6, 7, 12, 13], [4, 5, 6, 7, 12, 13, 14, 15], PAGES, range(4, 16)]
)
def test_a_raw_files_size_gives_its_layout(load, pages):
    expected = dict(zip(pages, blocks(len(pages)), strict=True))
    loaded = load(b"".join(expected.values())).pages
    assert loaded == {page: block for page, block in expected.items() if page not in (8, 9)}


def test_intel_hex(load):
    assert load(b":020400001234B4\r\n:00000001FF\r\n").pages == {4: b"\x12\x34" + b"\xff" * 254}


@given(st.sets(st.sampled_from(PAGES), min_size=1), st.sampled_from([".st2", ".bin", ".hex"]))
def test_every_format_gives_the_pages_back(load, numbers, suffix):
    pages = dict(zip(numbers, blocks(len(numbers)), strict=True))
    loaded = load(write_image(pages, "", suffix)).pages
    assert {page: block for page, block in loaded.items() if block != b"\xff" * 256} == pages


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "empty"),
        (st2([4])[:300], "cut short"),
        (st2([4, 5])[:600], "cut short"),
        (st2([4], count=1), "no pages"),
        (st2([9]), "another machine"),
        (b":0100000000FF\n:00000001FF\n", "--system-rom"),
        (load_system_rom(), "--system-rom"),
        (bytes(3073), "at most 3072"),
        (bytes(1 << 20), "too large"),
        (b":020400001234B5\n:00000001FF\n", "Intel HEX"),
        (b":020400001234B4\n", "cut short"),
        (b"<html>\nNot found\n</html>\n", "does not look like a cartridge"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_cartridges_are_refused(load, contents, cause):
    with pytest.raises(FirmwareError, match=cause):
        load(contents)


@given(st.sampled_from([b"", b"RCA2", st2([4])[:64], b":0204000012"]), st.binary(max_size=700))
def test_any_bytes_load_or_are_refused_in_a_line(load, start, rest):
    try:
        assert set(load(start + rest).pages) <= set(PAGES)
    except FirmwareError as error:
        assert "game.bin" in str(error)
        assert "\n" not in str(error)


def test_system_roms(source):
    assert load_system_rom(source(bytes(1024), "a.rom")) == bytes(1024)
    assert load_system_rom(source(" org 0\n seq")) == b"\x7b" + b"\xff" * 1023
    for contents in (bytes(1000), st2([4])):
        with pytest.raises(FirmwareError, match="system ROM"):
            load_system_rom(source(contents, "b.rom"))
