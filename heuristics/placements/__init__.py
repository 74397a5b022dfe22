"""Heuristics for packings and coverings."""
