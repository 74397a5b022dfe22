"""The graph of a tour, and proofs that there is none."""
