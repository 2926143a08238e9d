"""Private: the samplers have a C interface only."""
