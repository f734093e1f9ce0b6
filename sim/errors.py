"""What the simulator raises."""


class SimulationError(Exception):
    """Something the user can put right. The message is one line: the cause, then the fix."""
