"""What a run reports: the names of figures, what the core must observe, and what it returns."""
