"""The knowledge graph: where it is kept, how it is queried, and the indexes drawn from it."""
