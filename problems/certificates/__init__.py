"""The checkers of certificates. They solve nothing, and use no solver or graph builder.

Each takes a puzzle and untrusted data. It returns the `Proof` that the data amounts to, or raises
`InputError` with the first flaw. A square is the number `row * columns + column` throughout.
"""
