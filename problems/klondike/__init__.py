"""Klondike with all cards known."""
