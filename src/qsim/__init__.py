"""A fast queueing and factory simulator."""
