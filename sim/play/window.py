"""The player's window."""

import contextlib
import dataclasses
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pygame

from studio2.files.text import printable

from . import keyboard
from .gamepads import Gamepads
from .key_queue import HeldKey
from .session import Session
from .window_view import SIZE, WindowStyle, WindowView

_MOUSE = -1  # in place of a scan code
_TOGGLES = {"fullscreen": "full_screen", "keypads": "keypads", "shape": "television"}


def open_display() -> bool:
    """Whether there is a display that the user could see, or one that they asked for."""
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")  # or Windows stretches the window
    try:
        pygame.display.init()
    except pygame.error:
        return False
    invisible = pygame.display.get_driver() in ("offscreen", "dummy", "evdev")
    return not invisible or "SDL_VIDEODRIVER" in os.environ


class Window:
    def __init__(self, session: Session, style: WindowStyle | None = None) -> None:
        self._session, self.style = session, style or WindowStyle()
        self._held_keys: dict[object, HeldKey] = {}
        self._gamepads = Gamepads()
        self._controls_drawn: object = None
        self._picture_drawn: object = None
        pygame.font.init()
        scale = min(1, 0.9 * pygame.display.get_desktop_sizes()[0][1] / SIZE[1])
        size = [round(length * scale) for length in SIZE]
        #: On a dense screen, its surface has more pixels than its size says.
        self.window = pygame.Window(self._title(), size, resizable=True, allow_high_dpi=True)
        if self.style.full_screen:
            self.window.set_fullscreen(desktop=True)
        pygame.key.stop_text_input()  # or holding a letter may open an accent menu
        session.labels.has_window, session.labels.legends = True, keyboard.legends()

    def poll_input(self, until: float) -> None:
        time.sleep(max(0, until - time.monotonic()))
        session, keymap = self._session, self._session.labels.keymap
        for event in pygame.event.get():
            for control, gamepad, part in self._gamepads.changes(event):
                self._hold(control, self._act(keymap.gamepad.get(part), gamepad))
            match event.type:
                case pygame.QUIT | pygame.WINDOWCLOSE:
                    session.finished = True
                case pygame.KEYDOWN:
                    action = keymap.keyboard.get(keyboard.NAMES.get(event.scancode, ""))
                    self._hold(event.scancode, self._act(action, None))
                case pygame.KEYUP:
                    self._hold(event.scancode, None)
                case pygame.KEYMAPCHANGED:
                    session.labels.legends, self._controls_drawn = keyboard.legends(), None
                case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                    density = self.surface().get_width() / self.window.size[0]
                    key = self._view().key_at(pygame.Vector2(event.pos) * density)
                    self._hold(_MOUSE, session.press(key) if key else session.act("click"))
                case pygame.MOUSEWHEEL:
                    for _ in range(abs(event.y)):
                        session.turn("wheel up" if event.y > 0 else "wheel down")
                case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                    self._hold(_MOUSE, None)
                case pygame.DROPFILE:
                    session.drop(Path(event.file))
                case pygame.WINDOWFOCUSLOST:
                    self._release_all()
                case pygame.WINDOWEXPOSED | pygame.WINDOWSIZECHANGED:
                    self._controls_drawn = None

    def draw(self) -> None:
        session = self._session
        words = session.hint(), session.shortcuts(), dataclasses.astuple(self.style)
        controls = session.keys_down, session.selected_key, words, self.surface().get_size()
        picture = session.machine.picture, session.status(), session.is_helping and session.help()
        if (controls, picture) == (self._controls_drawn, self._picture_drawn):
            return
        if self.window.title != (title := self._title()):
            self.window.title = title
        panel = self._view()
        if controls != self._controls_drawn:
            panel.draw_controls(session)
        panel.draw_picture(session)
        self.window.flip()
        self._controls_drawn, self._picture_drawn = controls, picture

    @contextlib.contextmanager
    def lend_terminal(self) -> Iterator[Callable[[], object]]:
        self._release_all()
        try:
            yield self.draw
        finally:
            pygame.event.clear((pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL))

    def surface(self) -> pygame.Surface:
        return self.window.get_surface()

    def _act(self, action: str | None, gamepad: int | None) -> HeldKey | None:
        if action not in _TOGGLES:
            return self._session.act(action, gamepad) if action else None
        setattr(self.style, _TOGGLES[action], not getattr(self.style, _TOGGLES[action]))
        if action == "fullscreen" and self.style.full_screen:
            self.window.set_fullscreen(desktop=True)
        elif action == "fullscreen":
            self.window.set_windowed()
        return None

    def _title(self) -> str:
        name, game = self._session.machine.spec.title, self._session.controls.title
        return f"{printable(game)} - {name}" if game else name

    def _view(self) -> WindowView:
        return WindowView(self.surface(), self.style)

    def _release_all(self) -> None:
        for source in list(self._held_keys):
            self._hold(source, None)

    def _hold(self, source: object, held_key: HeldKey | None) -> None:
        """Lifts whatever `source` held, and has it hold `held_key`."""
        if source in self._held_keys:
            self._held_keys.pop(source).released = True
        if held_key:
            self._held_keys[source] = held_key
