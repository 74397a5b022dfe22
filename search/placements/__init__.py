"""Complete search for packings and coverings."""
