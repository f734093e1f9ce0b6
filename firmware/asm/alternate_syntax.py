"""Other assemblers' ways of writing a line, which our syntax takes where they have one meaning.

Only a form that would otherwise be an error belongs here, so that no source changes its meaning.
"""

import re

#: These are not reserved: a label or a macro may have the same name.
DIRECTIVE_ALIASES = {"BYTE": "DB", "WORD": "DW", "CPU": "CPU", "PROCESSOR": "CPU"}
DIRECTIVE_ALIASES |= {f".{name}": ours for name, ours in DIRECTIVE_ALIASES.items()}

_STAR_COMMENT = re.compile(r"\*(?!\s*=)")  # `*= $400` would set the address
_BARE_INCLUDE = re.compile(r"(\s*[.#]?)include\s+([^\s\"';=:][^\s;]*)\s*(?:;.*)?", re.IGNORECASE)
_HASH_INCLUDE = re.compile(r"\s*#(?=include\s)", re.IGNORECASE)
# Only a single value: in a sum, replacing the name as text would bind differently.
_DEFINE = re.compile(
    r"#define\s+([A-Za-z_]\w*)\s+([$#%]?\w+|\([^();]*\))\s*(?:;.*)?", re.IGNORECASE
)


def normalize_line(text: str, *, is_in_macro: bool) -> str:
    """In a macro's body, a bare name after INCLUDE may be a parameter."""
    text = text.lstrip("\f")  # a page break takes no column
    if _STAR_COMMENT.match(text):
        return ""
    if define := _DEFINE.fullmatch(text):
        return f"{define[1]} = {define[2]}"
    if (
        not is_in_macro
        and (bare := _BARE_INCLUDE.fullmatch(text))
        and bare[2].upper() not in ("EQU", "MACRO")
    ):
        return f' include "{bare[2]}"'
    return _HASH_INCLUDE.sub(" ", text, count=1) if _HASH_INCLUDE.match(text) else text
