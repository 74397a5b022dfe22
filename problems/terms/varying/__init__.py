"""Constraints and objectives for generated instances: drawing them, and shrinking them."""
