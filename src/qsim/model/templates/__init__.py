"""Templates: loops, included files, tables, patterns and lists in `params`.

They are expanded in a model's data, before any of it is validated, so all else sees a flat model.
"""
