"""Complete search for tours."""
