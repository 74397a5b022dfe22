"""Terms, constraints and objectives: what a user adds to a puzzle."""
