"""Running one task under limits, in a watched process or on Dask."""
