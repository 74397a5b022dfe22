"""Problems, results, budgets, file formats, generators and the checkers."""
