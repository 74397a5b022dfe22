"""How each kind of problem looks, as text and as a picture."""
