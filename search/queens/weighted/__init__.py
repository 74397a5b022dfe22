"""Queens under weights, limits and symmetry."""
