"""Redraw a page's pictures: `.venv/bin/python docs/pictures/draw.py docs/modelling.md`.

It runs the page's Python blocks. An image straight after one gets the figure that it drew.
"""

import re
import sys
from pathlib import Path

from matplotlib import pyplot

page, names = Path(sys.argv[1]), {"__name__": "manual"}
blocks = r"^```python\n(.*?)^```\n(?:\n!\[[^]]*\]\(([^)]*)\))?"
for block, image in re.findall(blocks, page.read_text(encoding="utf-8"), re.M | re.S):
    exec(block, names)
    if image:
        pyplot.savefig(page.parent / image, dpi=70, bbox_inches="tight")
