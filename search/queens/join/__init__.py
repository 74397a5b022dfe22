"""Counting queens by joining quadrants."""
