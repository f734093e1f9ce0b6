"""Sends the console's sound to the computer's."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import pygame

from studio2.hdl.spec import FRAME_RATE

from ..picture import SAMPLE_RATE

_FRAME_BYTES = 2 * SAMPLE_RATE // FRAME_RATE
_HEAD_START = 4 * _FRAME_BYTES  # so that one late frame leaves no gap
# A channel holds only the next piece, so each must outlast the wait for our next turn.
_LEAST_QUEUED = 2 * _FRAME_BYTES - 8
_LONGEST_REST = 8  # frames
_MOST_WAITING = 12 * _FRAME_BYTES


class Speaker:
    """Long silences are not queued, so the two clocks have little time to drift apart."""

    def __init__(self) -> None:
        self._waiting, self._silent_frames = b"", _LONGEST_REST
        try:
            with _without_stderr():
                pygame.mixer.init(SAMPLE_RATE, -16, 1, buffer=512, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            self.works = False
        else:
            self.works = True

    def play(self, samples: bytes) -> None:
        """Takes one frame's sound."""
        if not self.works:
            return
        channel = pygame.mixer.Channel(0)
        self._silent_frames = 0 if any(samples) else self._silent_frames + 1
        is_playing = bool(self._waiting) or channel.get_busy()
        # Dropping a short rest would use up the head start.
        if is_wanted := self._silent_frames <= (_LONGEST_REST if is_playing else 0):
            self._waiting += bytes(0 if is_playing else _HEAD_START) + samples
            self._waiting = self._waiting[-_MOST_WAITING:]
        is_ready = len(self._waiting) >= _LEAST_QUEUED or not is_wanted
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
