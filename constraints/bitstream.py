"""Builds a board into a folder, where nothing changes unless the build succeeds."""

import json
import tempfile
from pathlib import Path
from typing import Any

from .boards.board import Board
from .errors import BoardError
from .toolchain import LOG, TOP, ToolFailure, build


def build_into(board: Board, folder: Path) -> tuple[Path, dict[str, Any]]:
    """Returns the bitstream's path and the report."""
    bitstream = TOP + board.family.bitstream
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".building-", dir=folder) as name:
            work = Path(name)
            try:
                report = build(board, work)
            except ToolFailure as failure:
                log = (work / LOG).replace(folder / "failed.log")
                raise BoardError(f"{failure}; see {log}") from None
            (work / "report.json").write_text(json.dumps(report, indent=2) + "\n")
            for product in (bitstream, TOP + board.family.constraints, f"{TOP}.tim", "report.json"):
                (work / product).replace(folder / product)
    except OSError as error:
        raise BoardError(
            f"cannot build in {folder}: {error.strerror or error}; choose another folder with -o"
        ) from error
    return folder / bitstream, report
