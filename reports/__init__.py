"""Boards, plots and pages drawn from results."""
