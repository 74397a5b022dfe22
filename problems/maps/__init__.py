"""Generated maps: terrain of any size, and awkward small boards for cross-checks."""
