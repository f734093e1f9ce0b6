"""A game in progress: what the window and the terminal have in common."""

import math
import sys
import time
import warnings
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path

from studio2.files.text import printable
from studio2.files.writing import OutputError, Outputs
from studio2.hdl.spec import KEYS

from ..engine.ports import console_outputs
from ..simulation import Simulation
from . import help as words
from .controls import Controls
from .file_watcher import FileWatcher
from .game_history import GameHistory, unused_path
from .gamepad_keypad import GamepadKeypad
from .key_labels import KeyLabels
from .key_queue import HeldKey, KeyQueue
from .keymap import HISTORY_COMMANDS, KeyMap
from .notice import LONG, Notice
from .protocols import FileOpener, FreeRunning, Playable, Screen
from .save_browser import SaveBrowser, play_time
from .speaker import Speaker

_MOST_LAG = 0.1  # seconds; any further behind, the game slows down instead of catching up
_FAST_FRAMES, _FASTEST_REWIND, _TICKS_TO_DOUBLE = 8, 64, 60
_MOST_NOTCHES = 5
_LONGEST_OUTPUTS = 40  # characters, to leave room in the status line


class Session:
    """With a `rewind`, whose machine it is, the game can go back in time."""

    def __init__(
        self,
        machine: Playable,
        controls: Controls,
        speaker: Speaker,
        watcher: FileWatcher | None = None,
        history: GameHistory | None = None,
        keymap: KeyMap | None = None,
        open_file: FileOpener | None = None,
    ) -> None:
        self.machine, self.controls, self.history = machine, controls, history
        self.keys_down: set[str] = set()
        self.finished = self.is_helping = False
        self.labels, self._open = KeyLabels(keymap or KeyMap()), open_file
        self._gamepad_keypads = defaultdict[int | None, GamepadKeypad](GamepadKeypad)
        self._seen: object = None
        self._speaker, self._watcher = speaker, watcher
        self._key_queue = KeyQueue()
        self._paused = self._muted = False
        self._notice = Notice()
        self._errands: deque[str] = deque()  # keys that act between two frames
        self._shuttle: HeldKey | None = None  # the key that is held to rewind or to hurry
        self._shuttle_ticks = 0
        self._browser: SaveBrowser | None = None  # the game waits while it is open
        if history and not machine.frame and history.saved_games.saves():
            self._notice.show(f"{self.labels.name_of('resume')} resumes your last game", LONG)

    def hint(self) -> list[str]:
        if self._browser:
            return self._browser.hint(self.labels)
        self._look()
        return [self.labels.fill(text) for text in self.controls.hint(self.labels)]

    def shortcuts(self) -> list[str]:
        return words.shortcuts(self.labels, can_rewind=bool(self.history))

    def help(self) -> list[str]:
        return words.help_text(self.labels, self.controls, can_rewind=bool(self.history))

    @property
    def selected_key(self) -> set[str | None]:
        """The keys that gamepads have picked out."""
        return {keypad.selected_key for keypad in self._gamepad_keypads.values()}

    @property
    def is_rewinding(self) -> bool:
        return bool(self._shuttle and self._shuttle.key == "rewind")

    def run(self, screen: Screen, each_frame: Callable[[], object] = lambda: None) -> None:
        due = time.monotonic()
        while not self.finished:
            if self._watcher and self.history and (machine := self._watcher.poll()):
                self.history.start(machine)
                self._browser = None
                self._after_jump()
                self._notice.show("Reloaded")
            self.tick(screen)
            with self._notice.showing_errors():
                each_frame()
            screen.draw()
            period = 1 / self.machine.spec.frame_rate
            due = max(due + period, time.monotonic() - _MOST_LAG)
            screen.poll_input(due)

    def tick(self, screen: Screen) -> None:
        """All that happens between two pictures on the screen."""
        with self._notice.showing_errors():
            while self._errands and self.history:
                self._run_errand(self._errands.popleft(), self.history, screen)
            if self.is_rewinding and self.history:
                self._rewind(self.history)
        if self._shuttle:
            for _ in range(0 if self.is_rewinding else _FAST_FRAMES):
                self.step(heard=False)
            self._shuttle_ticks += 1
            if self._shuttle.released:
                was_rewinding, self._shuttle = self.is_rewinding, None
                if was_rewinding:
                    self._after_jump()
        elif not (self._paused or self.is_helping or self._browser):
            self.step()
        elif isinstance(self.machine, FreeRunning):
            self.machine.hold_frame()

    def step(self, *, heard: bool = True) -> None:
        frame = self.machine.frame
        self.keys_down = self.controls.keys_for(frame, self._key_queue.keys_for(frame))
        self.machine.release(*KEYS)
        self.machine.press(*self.keys_down)
        sound = self.machine.run_frame().sound
        self._speaker.play(sound if heard and not self._muted else b"")

    def act(self, action: str, gamepad: int | None = None) -> HeldKey | None:
        """Does what a key map names, or the mouse. The caller must lift what is returned."""
        self._look()
        self.labels.on_gamepad, keypad = gamepad is not None, self._gamepad_keypads[gamepad]
        if held := keypad.hold(action):
            return held
        if key := keypad.key_for(action):
            return self.press(key)
        if action in KEYS:
            return self.press(self.controls.key_for_typed(action))
        match action:
            case "left" | "right" if self._browser:
                self._errands.append("resume" if action == "left" else "newer")
            case "start" | "pause" if self._browser:
                self._browser, self._paused = None, False
            case "quit":
                self.finished, self.is_helping = not self.is_helping, False
            case "help":
                self.is_helping = not self.is_helping
            case "pause":
                self._paused = not self._paused
            case "mute":
                self._muted = not self._muted
            case "screenshot":
                self._save_screenshot()
            case "rewind" | "fast" if self.history:
                if self.is_rewinding:
                    self._after_jump()
                self._shuttle, self._shuttle_ticks, self._browser = HeldKey(action), 0, None
                return self._shuttle
            case _ if action in HISTORY_COMMANDS:
                self._errands += [action] * bool(self.history)
            case _ if key := self.controls.key_for_move(action, gamepad):
                return self.press(key)
        return None

    def drop(self, path: Path) -> None:
        """Plays another cartridge, or a state. The game so far is kept."""
        if not (self.history and self._open):
            self._notice.show("To load a cartridge into a board, name it after `studio2 remote`")
            return
        with self._notice.showing_errors(), warnings.catch_warnings(record=True) as caught:
            machine, self.controls = self._open(path)
            self.history.start(machine)
            self._watcher, self._browser, self._paused = None, None, False
            self._after_jump()
            self._notice.show(" ".join(str(warning.message) for warning in caught), LONG)

    def _rewind(self, history: GameHistory) -> None:
        """Ever faster, so that ten minutes take a quarter of one."""
        history.rewind(min(_FASTEST_REWIND, 2 << self._shuttle_ticks // _TICKS_TO_DOUBLE))
        self.keys_down = set()
        self._speaker.play(b"")

    def _run_errand(self, name: str, history: GameHistory, screen: Screen) -> None:
        def progress(done: int, total: int) -> None:
            if (notice := f"Replaying: {100 * done // max(1, total)}%") != self._notice.text:
                self._notice.show(notice)
                screen.draw()

        browser, self._browser = self._browser, None
        match name:
            case "frame":
                self._paused = True
                self.step()
            case "save":
                self._notice.show(history.quick_save())
            case "load":
                self._notice.show(history.quick_load(progress))
                self._after_jump()
            case "resume" | "newer":
                if not browser and (saves := history.other_games()):
                    browser = SaveBrowser(history, saves)
                if browser:
                    browser.step(1 if name == "resume" else -1, progress)
                    self._after_jump()
                self._browser = browser
                self._notice.show("" if browser else "No other game is saved")
            case "wave":
                self._notice.show(history.save_waveform())
            case "debug" if not (sys.stdin.isatty() and sys.stdout.isatty()):
                self._paused = True
                self._notice.show(history.save_for_debugger(), LONG)
            case "debug":
                self._debug(history, screen)

    def _debug(self, history: GameHistory, screen: Screen) -> None:
        self._paused = True
        self._notice.show("The debugger is in the terminal", math.inf)
        try:
            with screen.lend_terminal() as draw:

                def show(machine: Simulation) -> None:
                    self.machine = machine
                    draw()

                draw()
                history.debug(show)
        finally:
            self._notice.show("")
            self._after_jump()

    def _after_jump(self) -> None:
        """At another time, or in another game."""
        assert self.history
        self.machine, self._key_queue = self.history.machine, self._key_queue.held_only()
        self.controls.on_jump([*self.history.keys_pressed(), *self._key_queue.pending_keys])

    def turn(self, name: str) -> None:
        """Taps for a notch of the wheel. A spin is cut short, so the knob stops with it."""
        if self._key_queue.pending_count < _MOST_NOTCHES and (held_key := self.act(name)):
            held_key.released = True

    def press(self, key: str) -> HeldKey:
        self.is_helping, self._browser = False, None
        self.controls.on_key(key)
        return self._key_queue.press(key)

    def status(self) -> str:
        if self._watcher and self._watcher.error:
            return self._watcher.error
        if self._browser:
            return printable(self._notice.text or self._browser.caption)
        notes = {
            self._outputs(): True,
            self._shuttle_note(): True,
            "Paused": self._paused,
            "Muted": self._muted,
            "No sound device": not self._speaker.is_available,
            self._notice.text: True,
        }
        return "   ".join(note for note, applies in notes.items() if note and applies)

    def _look(self) -> None:
        if (seen := (self.machine.picture, self.controls)) != self._seen:
            self._seen = seen
            self.controls.on_picture(seen[0])

    def _shuttle_note(self) -> str:
        if not self._shuttle:
            return ""
        length = play_time(self.machine.frame, self.machine.spec.frame_rate)
        return f"{'Rewind' if self.is_rewinding else 'Fast'} {length}"

    def _outputs(self) -> str:
        """A design's own outputs, such as its lamps."""
        ports = self.machine.outputs() if isinstance(self.machine, Simulation) else {}
        usual = console_outputs(self.machine.picture.raster)
        own = (f"{name}={value}" for name, value in ports.items() if name not in usual)
        return " ".join(own)[:_LONGEST_OUTPUTS]

    def _save_screenshot(self) -> None:
        path = unused_path(".png")
        try:
            with Outputs() as outputs:
                self.machine.picture.to_image().save(outputs.open(path), "PNG")
            self._notice.show(f"Saved {path}")
        except OutputError:
            self._notice.show("Cannot save a screenshot in this folder")
