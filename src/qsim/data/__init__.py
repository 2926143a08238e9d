"""From a client's data to a model: fitting, discovery and validation."""
