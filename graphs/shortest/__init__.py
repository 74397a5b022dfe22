"""Shortest routes and distance fields on the array form of a board."""
