"""The statistics of replications: estimates, intervals, series and diagnostics."""
