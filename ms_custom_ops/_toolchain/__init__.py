"""From a spec to a shared library: recipes say what to compile, the cache keeps it, the builder adds to it."""
