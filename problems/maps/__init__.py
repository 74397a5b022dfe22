"""Maps: reading them, and generating them."""
