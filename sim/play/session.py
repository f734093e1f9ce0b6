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
from .gamepad_keypad import GamepadKeypad
from .key_labels import KeyLabels
from .key_queue import KeyQueue, Touch
from .keymap import REWIND_COMMANDS, KeyMap
from .notice import LONG, Notice
from .protocols import FreeRunning, Opener, Playable, Screen
from .rewind_controls import RewindControls, free_name
from .save_browser import SaveBrowser, play_time
from .speaker import Speaker
from .watcher import Watcher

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
        watcher: Watcher | None = None,
        rewind: RewindControls | None = None,
        keymap: KeyMap | None = None,
        open_file: Opener | None = None,
    ) -> None:
        self.machine, self.controls, self.rewind = machine, controls, rewind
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
        self._shuttle: Touch | None = None  # the key that is held to rewind or to hurry
        self._shuttle_ticks = 0
        self._browser: SaveBrowser | None = None  # the game waits while it is open
        if rewind and not machine.frame and rewind.saved_games.saves():
            self._notice.show(f"{self.labels.of('resume')} resumes your last game", LONG)

    def hint(self) -> list[str]:
        if self._browser:
            return self._browser.hint(self.labels)
        self._look()
        return [self.labels.fill(text) for text in self.controls.hint(self.labels)]

    def shortcuts(self) -> list[str]:
        return words.shortcuts(self.labels, can_rewind=bool(self.rewind))

    def help(self) -> list[str]:
        return words.help_text(self.labels, self.controls, can_rewind=bool(self.rewind))

    @property
    def pointed_at(self) -> set[str | None]:
        """The keys that gamepads have picked out."""
        return {dial.pointed_at for dial in self._gamepad_keypads.values()}

    @property
    def is_rewinding(self) -> bool:
        return bool(self._shuttle and self._shuttle.key == "rewind")

    def run(self, screen: Screen, each_frame: Callable[[], object] = lambda: None) -> None:
        due = time.monotonic()
        while not self.finished:
            if self._watcher and self.rewind and (machine := self._watcher.poll()):
                self.rewind.start(machine)
                self._browser = None
                self._arrive()
                self._notice.show("Reloaded")
            self.tick(screen)
            with self._notice.explaining():
                each_frame()
            screen.draw()
            period = 1 / self.machine.spec.frame_rate
            due = max(due + period, time.monotonic() - _MOST_LAG)
            screen.listen(due)

    def tick(self, screen: Screen) -> None:
        """All that happens between two pictures on the screen."""
        with self._notice.explaining():
            while self._errands and self.rewind:
                self._run_errand(self._errands.popleft(), self.rewind, screen)
            if self.is_rewinding and self.rewind:
                self._rewind(self.rewind)
        if self._shuttle:
            for _ in range(0 if self.is_rewinding else _FAST_FRAMES):
                self.step(heard=False)
            self._shuttle_ticks += 1
            if self._shuttle.lifted:
                was_rewinding, self._shuttle = self.is_rewinding, None
                if was_rewinding:
                    self._arrive()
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

    def act(self, action: str, gamepad: int | None = None) -> Touch | None:
        """Does what a key map names, or the mouse. The caller must lift what is returned."""
        self._look()
        self.labels.on_gamepad, dial = gamepad is not None, self._gamepad_keypads[gamepad]
        if held := dial.hold(action):
            return held
        if key := dial.key_for(action):
            return self.touch(key)
        if action in KEYS:
            return self.touch(self.controls.typed(action))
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
            case "rewind" | "fast" if self.rewind:
                if self.is_rewinding:
                    self._arrive()
                self._shuttle, self._shuttle_ticks, self._browser = Touch(action), 0, None
                return self._shuttle
            case _ if action in REWIND_COMMANDS:
                self._errands += [action] * bool(self.rewind)
            case _ if key := self.controls.move(action, gamepad):
                return self.touch(key)
        return None

    def drop(self, path: Path) -> None:
        """Plays another cartridge, or a state. The game so far is kept."""
        if not (self.rewind and self._open):
            self._notice.show("To load a cartridge into a board, name it after `studio2 remote`")
            return
        with self._notice.explaining(), warnings.catch_warnings(record=True) as doubts:
            machine, self.controls = self._open(path)
            self.rewind.start(machine)
            self._watcher, self._browser, self._paused = None, None, False
            self._arrive()
            self._notice.show(" ".join(str(doubt.message) for doubt in doubts), LONG)

    def _rewind(self, rewind: RewindControls) -> None:
        """Ever faster, so that ten minutes take a quarter of one."""
        rewind.rewind(min(_FASTEST_REWIND, 2 << self._shuttle_ticks // _TICKS_TO_DOUBLE))
        self.keys_down = set()
        self._speaker.play(b"")

    def _run_errand(self, name: str, rewind: RewindControls, screen: Screen) -> None:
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
                self._notice.show(rewind.quick_save())
            case "load":
                self._notice.show(rewind.quick_load(progress))
                self._arrive()
            case "resume" | "newer":
                if not browser and (saves := rewind.other_games()):
                    browser = SaveBrowser(rewind, saves)
                if browser:
                    browser.step(1 if name == "resume" else -1, progress)
                    self._arrive()
                self._browser = browser
                self._notice.show("" if browser else "No other game is saved")
            case "wave":
                self._notice.show(rewind.wave())
            case "debug" if not (sys.stdin.isatty() and sys.stdout.isatty()):
                self._paused = True
                self._notice.show(rewind.leave_for_debugger(), LONG)
            case "debug":
                self._debug(rewind, screen)

    def _debug(self, rewind: RewindControls, screen: Screen) -> None:
        self._paused = True
        self._notice.show("The debugger is in the terminal", math.inf)
        try:
            with screen.aside() as draw:

                def show(machine: Simulation) -> None:
                    self.machine = machine
                    draw()

                draw()
                rewind.debug(show)
        finally:
            self._notice.show("")
            self._arrive()

    def _arrive(self) -> None:
        """At another time, or in another game."""
        assert self.rewind
        self.machine, self._key_queue = self.rewind.machine, self._key_queue.afresh()
        self.controls.recall([*self.rewind.keys_pressed(), *self._key_queue.upcoming])

    def turn(self, name: str) -> None:
        """Taps for a notch of the wheel. A spin is cut short, so the knob stops with it."""
        if self._key_queue.waiting < _MOST_NOTCHES and (touch := self.act(name)):
            touch.lifted = True

    def touch(self, key: str) -> Touch:
        self.is_helping, self._browser = False, None
        self.controls.note(key)
        return self._key_queue.touch(key)

    def status(self) -> str:
        if self._watcher and self._watcher.fault:
            return self._watcher.fault
        if self._browser:
            return printable(self._notice.text or self._browser.caption)
        notes = {
            self._outputs(): True,
            self._shuttle_note(): True,
            "Paused": self._paused,
            "Muted": self._muted,
            "No sound device": not self._speaker.works,
            self._notice.text: True,
        }
        return "   ".join(note for note, applies in notes.items() if note and applies)

    def _look(self) -> None:
        if (seen := (self.machine.picture, self.controls)) != self._seen:
            self._seen = seen
            self.controls.see(seen[0])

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
        path = free_name(".png")
        try:
            with Outputs() as outputs:
                self.machine.picture.to_image().save(outputs.open(path), "PNG")
            self._notice.show(f"Saved {path}")
        except OutputError:
            self._notice.show("Cannot save a screenshot in this folder")
