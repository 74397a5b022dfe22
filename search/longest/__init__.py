"""Complete search for longest routes."""
