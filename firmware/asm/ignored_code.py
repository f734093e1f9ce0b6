"""Checks, for all three syntaxes, that no instruction in a source goes unassembled in silence."""

import re
from collections.abc import Callable, Iterable
from itertools import chain

from .source import Diagnostics, Line, SourceError

_WORDS = re.compile(r"\s*([\w.#]+)\s*:?\s*([\w.=]*)")
# Some editors start a new line at these. We do not, so a comment goes on past them.
_BREAK_IN_COMMENT = re.compile(r"[\v\f\x1a\u2028\u2029](?=\s*\S)")
_COMMENT = re.compile(r"""(?:[^;"']|"[^"]*"|'[^']*')*;""")

IsOperation = Callable[[str], bool]  #: Of a word in capitals.


def looks_like_code(text: str, is_operation: IsOperation) -> bool:
    """Whether its first or second word is an operation, other than one more END."""
    words = found.groups() if (found := _WORDS.match(text.upper())) else ()
    return any(is_operation(word) and word.lstrip(".") != "END" for word in words)


def check_after_end(
    end: Line,
    rest: Iterable[Line],
    is_operation: IsOperation,
    report: Diagnostics,
    advice: str | None = None,
) -> None:
    """Warns of text after an END. Code there is an error, given a `advice` that END is meant."""
    if (key := (end.path, end.number, advice is None)) in report.checked_ends:
        return
    report.checked_ends.add(key)
    unread = filter(_has_text, rest)
    if (first := next(unread, None)) is None:
        return
    for line in chain([first], unread) if advice else ():
        if looks_like_code(line.text, is_operation):
            raise SourceError(
                f"this END would drop the code at {line.path}:{line.number}; {advice}"
            )
    message = f"all from {first.path}:{first.number} is ignored, because of this END"
    report.warn(end, SourceError(f"{message}; remove one or the other"))


def _has_text(line: Line) -> bool:
    text = line.text.strip().strip("\x1a")
    return bool(text) and text[0] not in ";*" and text.upper().lstrip(".") != "END"


def check_comment(text: str, is_operation: IsOperation) -> None:
    """Raises for code that an editor may show on a line of its own, though it is in a comment."""
    if not text.isprintable() and _BREAK_IN_COMMENT.search(text) and (code := _COMMENT.match(text)):
        for part in _BREAK_IN_COMMENT.split(text[code.end() :])[1:]:
            if looks_like_code(part, is_operation):
                raise SourceError(
                    f"{part.strip()[:20]!r} is part of a comment, since the character before it "
                    "does not end a line; replace that with a line break"
                )
