"""CP-SAT models: the exact baselines."""
