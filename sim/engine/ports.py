"""The ports that get the same treatment in any design as in the console. All are optional."""

KEY_PORTS = ("keys_a", "keys_b", "clear")  #: In the order of the facts' `KEYS`.
CONSOLE_INPUTS = ("ce", *KEY_PORTS)
#: With the level of one that is absent, in the order of their bits in the model.
CONSOLE_OUTPUTS = {"video": 0, "sync_n": 1, "speaker": 0}
