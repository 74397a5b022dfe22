"""One engine for breadth-first, depth-first, best-first and A* search."""
