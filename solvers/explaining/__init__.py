"""Explaining why a problem has no solution."""
