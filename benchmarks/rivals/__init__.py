"""Times the operators beside every CPU rival. docs/performance.md has the method."""
