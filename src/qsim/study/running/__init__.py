"""Running replications: options, chunks of seeds, workers and checkpoints."""
