"""The solver `frontier`: dynamic programming over the ways in which a route can cross a cut.

A problem becomes a `network` in which a solution is one cycle. Its vertices are eliminated in one
of the `orders`, each choosing its edges to later ones, by the steps of a `plan`. A step turns one
of the `tables` of `patterns` into the next, by the kernels in `transitions`. Tables hold either
numbers of ways, for `counting`, or best values, for `optimising`.
"""
