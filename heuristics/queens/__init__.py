"""Local searches and constructions for queens and amazes."""
