"""The keys that use a game's history. Each acts between two frames, and says what it did."""

import math
import sys
from collections import deque

from ..simulation import Simulation
from .frame_runner import FrameRunner
from .game_history import GameHistory
from .notice import LONG, Notice
from .pacer import Pacer
from .protocols import Screen
from .save_browser import SaveBrowser

_MAX_REWIND_SPEED, _TICKS_TO_DOUBLE = 64, 60


class HistoryCommands:
    def __init__(self, history: GameHistory, runner: FrameRunner, notice: Notice) -> None:
        self._history, self._runner, self._notice = history, runner, notice
        self.pending: deque[str] = deque()  #: Actions of the key map, or "newer" in the browser.
        self.browser: SaveBrowser | None = None  #: The game waits while it is open.
        self._rewind_pacer = Pacer(runner.machine.spec)

    def run_pending(self, screen: Screen) -> None:
        while self.pending:
            self._run(self.pending.popleft(), screen)

    def start(self, machine: Simulation) -> None:
        """Another game. The one so far is kept."""
        self._history.start(machine)
        self.browser = None
        self.after_jump()

    def rewind(self, ticks_held: int) -> None:
        """Ever faster, so that ten minutes take a quarter of one."""
        if not ticks_held:
            self._rewind_pacer = Pacer(self._runner.machine.spec)
        speed = min(_MAX_REWIND_SPEED, 2 << ticks_held // _TICKS_TO_DOUBLE)
        if frames := self._rewind_pacer.frames_for(speed):
            self._history.rewind(frames)
        self._runner.keys_down = set()
        self._runner.play(b"")

    def after_jump(self) -> None:
        """Has the runner go on from wherever the history now is."""
        self._runner.jump(self._history.machine, self._history.keys_pressed())

    def _run(self, name: str, screen: Screen) -> None:
        history, notice, runner = self._history, self._notice, self._runner

        def progress(done: int, total: int) -> None:
            if (text := f"Replaying: {100 * done // max(1, total)}%") != notice.text:
                notice.show(text)
                screen.draw()

        browser, self.browser = self.browser, None
        match name:
            case "frame":
                runner.play(runner.run_frame())
            case "save":
                notice.show(history.quick_save())
            case "load":
                notice.show(history.quick_load(progress))
                self.after_jump()
            case "resume" | "newer":
                if not browser and (saves := history.other_games()):
                    browser = SaveBrowser(history, saves)
                if browser:
                    browser.step(1 if name == "resume" else -1, progress)
                    self.after_jump()
                self.browser = browser
                notice.show("" if browser else "No other game is saved")
            case "wave":
                notice.show(history.save_waveform())
            case "debug" if not (sys.stdin.isatty() and sys.stdout.isatty()):
                notice.show(history.save_for_debugger(), LONG)
            case "debug":
                self._debug(screen)

    def _debug(self, screen: Screen) -> None:
        self._notice.show("The debugger is in the terminal", math.inf)
        try:
            with screen.lend_terminal() as draw:

                def show(machine: Simulation) -> None:
                    self._runner.jump(machine, self._history.keys_pressed())
                    draw()

                draw()
                self._history.debug(show)
        finally:
            self._notice.show("")
            self.after_jump()
