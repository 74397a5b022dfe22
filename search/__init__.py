"""Native complete search and counting."""
