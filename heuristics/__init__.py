"""Native heuristics and constructions."""
