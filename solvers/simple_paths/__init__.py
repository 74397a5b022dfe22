"""What `tour` and `longest` share once a problem has constraints, or a term as its objective."""
