"""The figures of a study, in memory and on disk."""
