"""The page as a console, in Chromium."""

import re
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio2.hdl.spec import KEYS
from studio2.sim import KeyScript, Machine
from studio2.sim.keys import key_bits
from studio2.sim.play.key_queue import KeyQueue
from tests.firmware.blackjack.paddle_screen import read_paddle
from tests.firmware.blackjack.random_keys import random_script

from .visitor import PHONE

pytestmark = pytest.mark.slow

RUN = """async ([title, on, keys]) => {
  const { Session } = await import("./js/simulation/session.js");
  const { crc32 } = await import("./js/text.js");
  const site = await (await fetch("site.json")).json();
  const session = await Session.start(site, site.games.find((game) => game.title === title), on);
  return keys.map((bits) => {
    session.play(bits);
    const { picture, sound } = session.player.model;
    return [crc32(picture), crc32(new Uint8Array(sound.slice().buffer))];
  });
}"""
# In the page, so that a slow machine does not overshoot.
REWIND = """async (frame) => {
  const key = (kind) => new KeyboardEvent(kind, { code: "KeyR", bubbles: true });
  document.body.dispatchEvent(key("keydown"));
  while (/\\d+/.exec(moment.textContent.replace(",", ""))[0] >= frame)
    await new Promise(requestAnimationFrame);
  document.body.dispatchEvent(key("keyup"));
}"""
GAMEPAD = """window.pad = { buttons: Array.from({ length: 17 }, () => ({})), axes: [0, 0] };
navigator.getGamepads = () => [pad];"""
LISTENER = """window.heard = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
  heard.push(Array.from(this.buffer.getChannelData(0), (sample) => Math.round(32768 * sample)));
  start.call(this, when);
};"""


def replayed(visitor, game="blackjack"):
    """The machine that the page's key script gives."""
    text = visitor.download("Key script").decode()
    console, frames = re.search(r"--console (\w+) --frames (\d+)", text).groups()
    machine = Machine(game, console=console, keys=text)
    machine.run_frames(int(frames))
    return machine


def keys_pressed(visitor):
    presses = re.findall(r"(\w+)@(\d+)", visitor.download("Key script").decode())
    return [key for key, _ in sorted(presses, key=lambda press: int(press[1]))]


def play_to_hit(visitor, press):
    """A natural takes no turn, so it may need several bets."""
    visitor.until_table(lambda view: view.prompt == "CUT")
    press("B0")
    for _ in range(10):
        if visitor.until_table(lambda view: view.prompt in ("BET", "HIT")).prompt == "HIT":
            return
        press("B5")
        visitor.until_table(lambda view: not view.prompt)
    pytest.fail("no hand had a turn")


@pytest.mark.parametrize("console", ["studio2", "studio3"])
@pytest.mark.parametrize("game", ["blackjack", "blackjack-paddle"])
def test_a_thousand_frames_of_pictures_and_sound_are_the_native_ones(blank_page, game, console):
    script = KeyScript(random_script(game, 0, 1000))
    machine = Machine(game, console=console, keys=script)
    frames = (machine.run_frame() for _ in range(1000))
    wanted = [[zlib.crc32(frame.picture.data), zlib.crc32(frame.sound)] for frame in frames]
    keys = [key_bits(script.keys_at(frame)) for frame in range(1000)]
    assert len({picture for picture, _ in wanted}) > 20
    assert (
        blank_page.evaluate(RUN, [machine.simulation.config.roms.cartridge.title, console, keys])
        == wanted
    )


def test_a_hand_by_keyboard_is_rewound_kept_and_replayed(visit):
    visitor = visit()
    page = visitor.page
    assert visitor.text("#hint").startswith("Enter starts One player.")
    page.keyboard.press("Enter")
    play_to_hit(visitor, lambda key: page.keyboard.press(f"Digit{key[1]}"))
    early = visitor.moment[0] + 120
    visitor.until(lambda: visitor.moment[0] > early)
    page.keyboard.press("Digit0")
    visitor.until_table(lambda view: view.b.bet in tuple("WLT"))

    page.evaluate(REWIND, early)
    hand = visitor.until_table(lambda view: view.prompt == "HIT" and view.b.bet)
    assert keys_pressed(visitor)[-1] == "B5"

    frame, _ = visitor.moment
    page.reload()
    visitor.until_ready()
    assert visitor.until_table(lambda view: view.b.bet) == hand and visitor.moment[0] >= frame
    page.keyboard.press("Digit1")
    visitor.until_table(lambda view: len(view.b.cards.split()) == 3)
    page.keyboard.press("p")
    assert replayed(visitor).picture == visitor.picture


def test_a_hand_by_touch_on_a_phone(visit):
    visitor = visit(device=PHONE)
    page = visitor.page
    assert "Start starts One player. At CUT, press B0." in visitor.text("#hint")
    page.tap("#start")
    play_to_hit(visitor, lambda key: page.get_by_label(f"Key {key}").tap())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    last_key = page.get_by_label("Key B0").bounding_box()
    assert last_key["y"] + last_key["height"] < 844 and min(list(last_key.values())[2:]) >= 40


def test_a_gamepad_plays_the_paddle_game_and_reaches_every_key(visit):
    visitor = visit(script=GAMEPAD)

    def tap(*buttons):
        for button, is_down in [*((n, True) for n in buttons), *((n, False) for n in buttons)]:
            visitor.page.evaluate("([n, is]) => pad.buttons[n].pressed = is", [button, is_down])
            visitor.settle(2)

    visitor.page.select_option("#game", "Paddle Blackjack")
    visitor.until_table(lambda view: view.seats[0].bet == "?", read_paddle)
    visitor.page.evaluate("pad.axes[0] = 1")
    visitor.until_table(lambda view: view.seats[0].bet not in ("?", "1", "2"), read_paddle)
    visitor.page.evaluate("pad.axes[0] = 0")
    up, down, left, right = 12, 13, 14, 15
    for shoulder in (4, 5):
        tap(shoulder, 1)
        for way in [
            (*row, *column) for row in ([up], [], [down]) for column in ([left], [], [right])
        ]:
            tap(shoulder, *way, 0)
    tap(4, 8)
    visitor.until(lambda: keys_pressed(visitor) == ["B3", *KEYS])


def test_the_studio3_is_in_colour_and_its_picture_is_the_native_one(visit):
    visitor = visit()
    visitor.page.select_option("#console", "Studio III")
    visitor.until(lambda: "III" in visitor.page.title() and visitor.moment[0] > 40)
    visitor.click("Pause")
    image, wanted = visitor.image(), replayed(visitor).picture.to_image()
    assert len(image.getcolors()) > 2
    assert (image.size, zlib.crc32(image.tobytes())) == (wanted.size, zlib.crc32(wanted.tobytes()))


def test_what_is_heard_is_the_beeper_unless_it_is_muted(visit):
    visitor = visit(script=LISTENER)
    visitor.page.keyboard.press("Shift")
    visitor.until(lambda: visitor.moment[0] > 60)
    visitor.page.evaluate("heard.length = 0")
    visitor.page.keyboard.press("Backspace")
    first = visitor.until(lambda: visitor.page.evaluate("heard[0]"))
    visitor.page.keyboard.press("m")
    machine = Machine(keys=visitor.download("Key script").decode())
    sounds = (machine.run_frame().sound for _ in range(visitor.moment[0] + 30))
    assert first in [list(memoryview(sound).cast("h")) for sound in sounds]
    visitor.page.evaluate("heard.length = 0")
    visitor.page.keyboard.press("Backspace")
    visitor.settle(40)
    assert (visitor.page.evaluate("heard.length"), keys_pressed(visitor)) == (0, ["CLEAR"] * 2)


@pytest.mark.parametrize("console_rate", [60, 50.08])
def test_the_speed_is_right_on_any_screen(blank_page, console_rate):
    pace = """async ([rate, consoleRate]) => {
      const pace = new (await import("./js/play/frame-pacer.js")).FramePacer();
      const times = Array.from({ length: 100 * rate }, (_, n) => 1000 * n / rate + Math.sin(n * n));
      return times.map((time) => pace.framesDue(time, consoleRate));
    }"""
    for rate in (24, 30, 50, 59.94, 60, 75, 120, 144, 240):
        counts = blank_page.evaluate(pace, [rate, console_rate])
        assert sum(counts) == pytest.approx(100 * console_rate, abs=3), rate
        if rate > console_rate - 0.1:  # a frame that is run but never shown is dropped
            assert sum(count > 1 for count in counts) <= max(0, 100 * (console_rate - rate)) + 1


def test_taps_reach_the_console_as_they_do_in_the_window(blank_page):
    press = """async (taps) => {
      const { constants } = await (await fetch("site.json")).json();
      const fingers = new (await import("./js/play/key-queue.js")).KeyQueue(constants.keyQueue);
      return taps.map((keys) => {
        for (const key of keys) fingers.enqueue(key).released = true;
        return [...fingers.next()].sort();
      });
    }"""

    @settings(max_examples=25)
    @given(st.lists(st.lists(st.sampled_from(["A1", "B1", "CLEAR"]), max_size=2), min_size=30))
    def check(taps):
        fingers, wanted = KeyQueue(), []
        for frame, keys in enumerate(taps):
            for key in keys:
                fingers.press(key).released = True
            wanted.append(sorted(fingers.keys_for(frame)))
        assert blank_page.evaluate(press, taps) == wanted

    check()


def test_every_control_has_a_name_and_is_reached_by_tab(visit):
    visitor = visit()
    page, reached = visitor.page, set()
    controls = page.locator("button, select, input, summary, canvas").locator("visible=true").all()
    for control in controls:
        named = control.aria_snapshot()
        assert re.match(r'- (\w+ ".+"|text: Logic analyser)', named), named
        page.keyboard.press("Tab")
        reached.add(page.evaluate("[...document.all].indexOf(document.activeElement)"))
    assert len(reached) == len(controls) > 60
    page.get_by_label("Key A1").focus()
    page.keyboard.press("Space")
    visitor.until_table(lambda view: view.prompt == "CUT")
    assert keys_pressed(visitor) == ["A1"]
    visitor.click("Full screen")
    visitor.until(lambda: page.evaluate("document.fullscreenElement?.id") == "play")
