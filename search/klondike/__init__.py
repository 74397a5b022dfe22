"""Searches for Klondike."""
