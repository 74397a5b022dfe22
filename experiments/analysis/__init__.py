"""What the runs of a comparison show."""
