"""A recorded search as a file."""
