"""Cases, stored claims, cross-checks and shrinking."""
