"""Complete search and counting for queens and amazes."""
