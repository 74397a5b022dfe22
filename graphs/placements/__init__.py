"""Packings and coverings as arrays, and the bounds and exact methods that need no search."""
