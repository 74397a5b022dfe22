"""Suites, workers, stored runs, statistics and verification."""
