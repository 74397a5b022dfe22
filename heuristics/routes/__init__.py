"""Heuristics for routes over many waypoints."""
