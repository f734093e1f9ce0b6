"""What the simulator raises."""

from studio2.files.errors import UserError


class SimulationError(UserError):
    """Something the user can put right. The message is one line: the cause, then the fix."""
