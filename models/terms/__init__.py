"""Terms and constraints as CP-SAT expressions, defined apart from the checker's."""
