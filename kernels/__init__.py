"""What compiled code needs: the decorator, its cache, random numbers and Ctrl-C."""
