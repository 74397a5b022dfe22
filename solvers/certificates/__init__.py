"""Finding certificates. Nothing here is trusted: the checkers in `problems/` have the last word."""
