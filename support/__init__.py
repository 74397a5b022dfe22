"""What any program has: files, validation of values, and the clock."""
