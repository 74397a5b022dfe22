"""Maps, deals and regression cases that ship with the package."""

from pathlib import Path

CASES = Path(__file__).parent / "cases"
