"""Suites: what a comparison runs. The shipped ones lie here as TOML."""
