"""How much one concept supports another. Each measure is a module with a `build` function."""
