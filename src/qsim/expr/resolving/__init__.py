"""From syntax to a tree: names are resolved, types checked and constants worked out."""
