"""From text to its syntax, in which names do not yet mean anything."""
