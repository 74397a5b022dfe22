"""The folder that a comparison leaves."""
