"""A solver at work, as text, as a GIF and as a page."""
