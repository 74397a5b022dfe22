"""N-Queens and amazes."""
