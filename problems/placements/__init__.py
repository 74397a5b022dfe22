"""Packings and coverings: the most pieces that fit, and the fewest that cover a board."""
