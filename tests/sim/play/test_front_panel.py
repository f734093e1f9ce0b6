"""Lamps and switches, and a player that offers only what the machine has."""

import re
from pathlib import Path

import pygame
import pytest

from studio2.sim import KeyScript, Machine
from studio2.sim.play import window_panel
from studio2.sim.play.keymap import KeyMap
from studio2.sim.play.terminal_text import screen_lines
from studio2.sim.play.window_view import BLACK, KEY_RECTS
from tests.terminal import Terminal

from .machines import CARD, ELF, MULTIPLIER, VIP, Patchboard, SlowVip, player_of
from .test_game_history import needs_a_terminal

PROGRAM = "7b 64 42 00"  # seq; out 4, which shows the next byte; idl


def click(player, port, bit=0, button=pygame.BUTTON_LEFT, *, release=True):
    pygame.event.post(
        pygame.Event(pygame.MOUSEBUTTONDOWN, button=button, pos=cell_of(player, port, bit).center)
    )
    if release:
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONUP, button=button))
    player.window.poll_input(0)


def cell_of(player, port, bit):
    view = player.window.view()
    rows = player.session.panel.rows
    [cell] = [cell for row, n, cell in view.panel.cells() if (rows[row].port, n) == (port, bit)]
    return view.canvas.to_pixels(cell)


def lamps(player, port, width):
    """As the window's pixels show them."""
    surface, lit = player.window.surface(), pygame.Color(window_panel.LAMP_ON)
    bits = (surface.get_at(cell_of(player, port, bit).center) == lit for bit in range(width))
    return sum(is_lit << bit for bit, is_lit in enumerate(bits))


def words(player):
    session = player.session
    return " ".join([*session.hint(), *session.shortcuts(), *session.help()]).lower()


def test_a_program_is_keyed_into_the_elf_faster_than_it_runs(display):
    player = player_of(ELF)
    player.wait(5)
    player.type("down", "space", "down", "space", "down", "down")  # RUN down, LOAD up, to IN
    for byte in PROGRAM.split():
        player.type(*byte, "return")
    player.type("up", "up", "space", "up", "space")
    player.wait(60)
    assert player.machine.read_ram(0, 4) == bytes.fromhex(PROGRAM)
    assert (lamps(player, "display", 8), lamps(player, "q", 1)) == (0x42, 1)


def test_a_program_is_clicked_into_the_elf(display):
    player, before = player_of(ELF), 0
    player.wait(5)
    click(player, "run"), click(player, "load")
    for byte in bytes.fromhex(PROGRAM):
        for bit in range(8):
            if (byte ^ before) >> bit & 1:
                click(player, "switches", bit)
        click(player, "enter", button=pygame.BUTTON_RIGHT)
        before = byte
    click(player, "load"), click(player, "run"), click(player, "display")
    player.wait(100)
    assert (lamps(player, "display", 8), lamps(player, "q", 1)) == (0x42, 1)


def test_switches_move_while_a_button_is_held(display):
    player = player_of(ELF)
    click(player, "enter", button=pygame.BUTTON_RIGHT, release=False)
    player.type("c", "3")
    player.wait(40)
    assert (player.machine.signal("enter"), lamps(player, "display", 8)) == (1, 0xC3)
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))
    player.wait(1)
    assert player.machine.signal("enter") == 0


def test_a_paused_machine_takes_switches_at_once_and_does_not_miss_a_push(display):
    player = player_of(ELF)
    player.type("down", "space", "down", "space", "down", "down")
    player.wait(10)
    player.type("p", "9", "9", "return")
    player.wait(10)
    assert (player.machine.frame, player.machine.signal("switches")) == (10, 0x99)
    player.type("p")
    player.wait(10)
    assert (player.machine.read_ram(0, 1), player.machine.signal("enter")) == (b"\x99", 0)


def test_rewinding_and_saves_hold_the_switches_and_the_key_script_says_that_it_cannot(display):
    player = player_of(CARD)
    history = player.session.history
    player.wait(20)
    assert history.script()[1] and not history.autosave.save()
    player.type("a", "5")
    player.wait(10)
    script, is_complete = history.script()
    assert not is_complete and "cannot hold the switches" in script
    state = history.autosave.save()
    player.hold("r", 10)
    assert (player.machine.signal("switches"), history.script()[1]) == (0x42, True)

    assert Machine.from_state(state, design=CARD).signal("switches") == 0xA5
    later = player_of(CARD)
    later.type("F6")
    later.wait(1)
    assert later.machine.signal("switches") == 0xA5 and "game key" not in later.hint


def test_switches_that_were_set_between_two_rewinds_are_kept(display):
    player = player_of(CARD)
    player.wait(30)
    player.type("p")
    player.hold("r", 2)
    player.type("7", "7")
    player.wait(1)
    player.hold("r", 2)
    player.type("F6")
    player.wait(1)
    assert player.machine.signal("switches") == 0x77


def test_wide_signed_and_unread_ports(display):
    player = player_of(Patchboard)
    player.type("F4", "down", *"3123456789abcdef01", *["down"] * 5, "space", "down", "6")
    player.wait(400)
    machine = player.machine
    assert machine.signal("echo") == 0x3123456789ABCDEF01
    assert (machine.signal("offset"), machine.signal("unread")) == (-2 + 16, 6)
    player.session.panel.scroll(-99)
    player.wait(1)
    assert lamps(player, "echo", 70) == 0x3123456789ABCDEF01


def test_the_wheel_reaches_the_last_of_many_switches(display):
    player = player_of(Patchboard)
    player.wait(1)
    pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, y=-50))
    player.wait(1)
    click(player, "flags__23")
    player.wait(1)
    assert player.machine.signal("flags__23") == 1


@pytest.mark.parametrize("design", [Patchboard, SlowVip])
def test_the_cursor_brings_every_row_into_80_by_24(display, design):
    session, seen = player_of(design).session, []
    screen_lines(session)
    session.act("focus")
    for _ in session.panel.rows:
        session.act("down")
        lines = screen_lines(session)
        assert len(lines) <= 24 and max(map(len, lines)) <= 80
        seen += re.findall(r"│> *(\S+)", "\n".join(lines))
    assert sorted(seen) == sorted(row.port + row.suffix for row in session.panel.rows)


def test_the_keyboard_is_the_keypads_until_it_is_given_to_the_switches(display):
    player = player_of(SlowVip)
    player.type("a", "F4", "a", "1", "F4", "1")
    player.wait(200)
    assert player.session.history.keys_pressed() == ["A4", "B1"]
    assert lamps(player, "mode_lamps", 12) == 0xA1


def test_a_key_map_keeps_the_keys_that_the_panel_would_take(display):
    Path("keys.toml").write_text('version = 1\n[keyboard]\nb = "pause"\nf4 = "quit"\ni = "fire"')
    player = player_of(CARD, keymap=KeyMap.read(Path("keys.toml")))
    player.type("b", "i")
    player.wait(5)
    assert (player.machine.frame, player.machine.signal("switches")) == (0, 0xC2)
    assert "f10 gives the keyboard" in words(player)
    player.type("F4")
    assert player.session.finished


def test_hex_digits_go_by_the_letters_on_the_keys(display):
    player = player_of(CARD)
    player.session.labels.legends = {"q": "a", "a": "q", "1": "&"}  # French
    player.type("q", "a", "1")
    player.wait(10)
    assert player.machine.signal("switches") == 0xA1
    assert "F fast" not in player.session.shortcuts()[1]
    player.type("F4")
    assert "F fast" in player.session.shortcuts()[1]


PARTS = {"keypad", "clear", "mute", "screenshot", "tv shape", "cartridge", "switch"}


@pytest.mark.parametrize(
    ("design", "has"),
    [
        (ELF, {"switch"}),
        (CARD, {"switch", "mute"}),
        (VIP, PARTS - {"cartridge", "switch"}),
        (MULTIPLIER, PARTS - {"switch"}),
        ("studio2", PARTS - {"switch"}),
    ],
)
def test_the_words_offer_only_what_the_machine_has(display, design, has):
    text = words(player_of(design))
    assert {part for part in PARTS if part in text} == has


def test_keys_for_absent_parts_do_nothing(display):
    player = player_of(ELF)
    player.type("m", "F12", "F2", "F3", "q", "backspace", "F4", "1")
    player.wait(20)
    assert not (player.session.status() or list(Path().glob("*.png")))
    assert not player.session.history.autosave.save()
    assert not pygame.mask.from_threshold(player.window.surface(), BLACK, (1, 1, 1)).count()


def test_an_absent_key_is_neither_drawn_nor_pressed(display):
    player = player_of(VIP)
    player.type("5", "6")
    player.wait(30)
    assert str(KeyScript(player.session.history.script()[0])).split() == ["B5@6:4"]
    view, surface = player.window.view(), player.window.surface()
    corners = {key: view.canvas.to_pixels(KEY_RECTS[key]).inflate(-8, -8) for key in ("B5", "B6")}
    is_drawn = [surface.get_at(rect.topleft).r > 128 for rect in corners.values()]
    assert is_drawn == [True, False] and not view.key_at(corners["B6"].center)


def test_lamps_are_beside_a_picture(display):
    player = player_of(MULTIPLIER)
    player.wait(100)
    product = player.machine.signal("product")
    assert product and lamps(player, "product", 16) == product
    lines = screen_lines(player.session)
    assert [line[1:65] for line in lines[1:17]] == str(player.machine.picture).split("\n")
    bits = "".join(mark for line in lines for mark in line[66:] if mark in "○●")
    assert int(bits.replace("○", "0").replace("●", "1"), 2) == product


@needs_a_terminal
def test_the_elf_in_the_terminal(tmp_path):
    up, down = "\x1b[A", "\x1b[B"
    with Terminal("play", "--terminal", "--design", ELF, "--save-keys", tmp_path / "k") as terminal:
        terminal.until("pick a switch")
        keys = f"{down} {down} {down}{down}" + PROGRAM.replace(" ", "\n") + f"\n{up}{up} {up} "
        terminal.type(keys)
        terminal.until("○ ● ○ ○  ○ ○ ● ○  42")
        terminal.until(">" + "run".rjust(20) + "[▀]".rjust(19))
        terminal.until("q" + "●".rjust(18))
        terminal.type("\x1b")
        terminal.until("a key script cannot hold the")
        assert terminal.finish() == 0
