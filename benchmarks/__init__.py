"""Speed and memory benchmarks; docs/benchmarks.md gives the method."""
