"""Branch and bound over routes that repeat no square, for tours and longest routes alike."""
