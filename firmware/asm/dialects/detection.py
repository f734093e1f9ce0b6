"""Recognises a source that is written for an assembler whose language we lack."""

import re

_HINTS = {
    "RCA's own assemblers": r"^[^;'\"]*(?:^|\s)\.\.(?:\s|\w|$)",
    "the SB-Assembler": r"^\S*\s+\.(?:CR|OR|TF|DA|EQ|HS|AS|AZ|BS|LI)\s",
    "TASM": r"^\S*\s+\.(?:TEXT|BLOCK|MSFIRST|MODULE|NOLIST)\b",
    "Asm/02 or rcasm": r"^\s*(?:#(?:IFN?DEF|ENDIF)|\.OP)\b|^\S*\s+(?:MOV\s+R\w+\s*,|ENDP\b)",
    "the Macroassembler AS": r"^\S*\s+(?:BINCLUDE|CHARSET|DEPHASE|ENDSECTION|RELAXED)\b",
    "another processor": r"^\S*\s+(?:LD\s+\w+\s*,|JSR\s|STA\s|JP\s|MVI\s)",
}
# One line of these is enough, since it can mean nothing in any syntax of ours.
_SIGNATURES = {
    "Asm/02 or rcasm": r'^\s*\.OP\s+"',
    "the Macroassembler AS": r"^\S*\s+RELAXED\s+(?:ON|OFF)\b|^\S*\s+(?:DEPHASE|ENDSECTION)\b",
    "the SB-Assembler": r"^\S*\s+\.CR\s+180\d\b",
}
_MIN_HINT_LINES = 2
_SAMPLED_LINES, _SAMPLED_COLUMNS = 3000, 200


def detect_assembler(lines: list[str], *, is_likely: bool) -> str | None:
    """An assembler of which there is a sure sign. If another `is_likely`, a few hints will do."""
    sample = [line[:_SAMPLED_COLUMNS] for line in lines[:_SAMPLED_LINES]]
    code = [line.partition(";")[0] for line in sample]
    for name, pattern in _SIGNATURES.items():
        if any(map(re.compile(pattern, re.IGNORECASE).match, code)):
            return name
    counts = {
        name: sum(map(bool, map(re.compile(pattern, re.IGNORECASE).match, sample)))
        for name, pattern in _HINTS.items()
    }
    best = max(counts, key=counts.__getitem__)
    return best if is_likely and counts[best] >= _MIN_HINT_LINES else None
