"""Distributions and arrival rates fitted to data, and the fields of a model that ask for them.

`families`, `likelihood` and `choice` need SciPy, so the rest imports them on use.
"""
