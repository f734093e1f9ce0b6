"""The error that users of this package may meet."""

from studio2.files.errors import UserError


class BoardError(UserError):
    """A board cannot be built or programmed. The message says why, and what to do."""
