"""Recognises a source that is written for an assembler whose language we lack."""

import re

_SIGNS = {
    "RCA's own assemblers": r"^[^;'\"]*(?:^|\s)\.\.(?:\s|\w|$)",
    "the SB-Assembler": r"^\S*\s+\.(?:CR|OR|TF|DA|EQ|HS|AS|AZ|BS|LI)\s",
    "TASM": r"^\S*\s+\.(?:TEXT|BLOCK|MSFIRST|MODULE|NOLIST)\b",
    "Asm/02 or rcasm": r"^\s*(?:#(?:IFN?DEF|ENDIF)|\.OP)\b|^\S*\s+(?:MOV\s+R\w+\s*,|ENDP\b)",
    "the Macroassembler AS": r"^\S*\s+(?:BINCLUDE|CHARSET|DEPHASE|ENDSECTION|RELAXED)\b",
    "another processor": r"^\S*\s+(?:LD\s+\w+\s*,|JSR\s|STA\s|JP\s|MVI\s)",
}
_LEAST_LINES = 2
_SAMPLED_LINES, _SAMPLED_COLUMNS = 3000, 200


def written_for(lines: list[str]) -> str | None:
    """Whatever the most lines look like, if a few do."""
    sample = [line[:_SAMPLED_COLUMNS] for line in lines[:_SAMPLED_LINES]]
    counts = {
        name: sum(map(bool, map(re.compile(pattern, re.IGNORECASE).match, sample)))
        for name, pattern in _SIGNS.items()
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= _LEAST_LINES else None
