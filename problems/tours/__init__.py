"""Tours: every open square once."""
