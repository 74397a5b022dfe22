"""The board as a networkx graph and as arrays; distances and bounds."""
