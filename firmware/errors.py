"""What the assembler and the loaders raise."""


class FirmwareError(Exception):
    """A source or image that cannot be used. The message has one line for each fault."""


class FirmwareWarning(UserWarning):
    """A file has loaded, but may not be what its author meant. The message is one line."""
