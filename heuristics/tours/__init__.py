"""Heuristics and constructions for tours."""
