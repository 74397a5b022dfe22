"""Complete search for cheapest routes."""
