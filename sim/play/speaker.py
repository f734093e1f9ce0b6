"""Sends the console's sound to the computer's."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import pygame

from studio2.hdl.spec import FRAME_RATE

from ..picture import SAMPLE_RATE

_FRAME_BYTES = 2 * SAMPLE_RATE // FRAME_RATE
_PREBUFFER_BYTES = 4 * _FRAME_BYTES  # so that one late frame leaves no gap
# A channel holds only the next piece, so each must outlast the wait for our next turn.
_MIN_CHUNK_BYTES = 2 * _FRAME_BYTES - 8
_MAX_SILENT_FRAMES = 8  # frames
_MAX_BUFFERED_BYTES = 12 * _FRAME_BYTES


class Speaker:
    """Long silences are not queued, so the two clocks have little time to drift apart."""

    def __init__(self) -> None:
        self._waiting, self._silent_frames = b"", _MAX_SILENT_FRAMES
        try:
            with _without_stderr():
                pygame.mixer.init(SAMPLE_RATE, -16, 1, buffer=512, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            self.is_available = False
        else:
            self.is_available = True

    def play(self, samples: bytes) -> None:
        """Takes one tick's sound."""
        if not self.is_available:
            return
        channel = pygame.mixer.Channel(0)
        self._silent_frames = 0 if any(samples) else self._silent_frames + 1
        is_playing = bool(self._waiting) or channel.get_busy()
        # Dropping a short rest would use up the head start.
        if is_wanted := self._silent_frames <= (_MAX_SILENT_FRAMES if is_playing else 0):
            self._waiting += bytes(0 if is_playing else _PREBUFFER_BYTES) + samples
            self._waiting = self._waiting[-_MAX_BUFFERED_BYTES:]
        is_ready = len(self._waiting) >= _MIN_CHUNK_BYTES or not is_wanted
        if self._waiting and is_ready and not channel.get_queue():
            channel.queue(pygame.mixer.Sound(buffer=self._waiting))
            self._waiting = b""


@contextlib.contextmanager
def _without_stderr() -> Iterator[None]:
    """With no sound card, ALSA prints a screenful that the user can do nothing about."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
