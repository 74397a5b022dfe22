"""Routes that visit no square twice, as cycles: their graphs and upper bounds."""
