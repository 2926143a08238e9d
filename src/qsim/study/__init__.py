"""Runs, replications, estimates, comparisons, sweeps and diagnostics."""
