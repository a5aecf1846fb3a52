"""Times the operators beside every CPU rival. docs/benchmarks.md has the method."""
