"""Maps, deals and regression cases that ship with the package."""
