"""Records what a release promises, for the files in tests/promises/COMMIT.

From the checkout, with the Python that has that release installed:
PYTHON -m tests.tools.record_release COMMIT
"""

import json
import sys

from tests.installed import ROOT
from tests.promises import observe


def main():
    folder = ROOT / "tests/promises" / sys.argv[1]
    record = {kind: getattr(observe, kind)() for kind in ("names", "flags", "ports", "words")}
    record |= {kind: getattr(observe, kind)(folder) for kind in ("packets", "stored", "runs")}
    folder.with_suffix(".json").write_text(json.dumps(record, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
