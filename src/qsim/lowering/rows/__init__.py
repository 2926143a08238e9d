"""The rows that decide what happens in a run: nodes, kinds and values, in ticks and codes."""
