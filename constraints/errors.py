"""The error that users of this package may meet."""


class BoardError(Exception):
    """A board cannot be built or programmed. The message says why, and what to do."""
