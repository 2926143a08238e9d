"""Where the nodes and links of a model go in a picture of it."""
