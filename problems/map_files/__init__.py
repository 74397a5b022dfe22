"""Reading a map: its letters, its shape, and pictures of puzzles."""
