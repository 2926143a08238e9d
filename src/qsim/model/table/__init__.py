"""The one reader of tables: for traces, fits, event logs and the tables of large models.

`opening` finds a table in a file or a frame, and gives its `columns` as text. `numbers`,
`durations` and `instants` parse the columns that are asked for. All raise ValueError, with the
file's name and, for a bad cell, its row and column.
"""
