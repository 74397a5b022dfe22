"""Heuristics for the longest route."""
