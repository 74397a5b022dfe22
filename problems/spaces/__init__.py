"""Puzzles that a user describes as a state space."""
