"""Runs the Python blocks of Markdown pages, in order: run_doc_examples.py PAGE..."""

import re
import sys
from pathlib import Path

for page in sys.argv[1:]:
    blocks = re.findall(r"^```python\n(.*?)^```", Path(page).read_text(), re.DOTALL | re.MULTILINE)
    if not blocks:
        sys.exit(f"{page} has no Python examples")
    exec(compile("\n".join(blocks), page, "exec"), {"__name__": "__main__"})
