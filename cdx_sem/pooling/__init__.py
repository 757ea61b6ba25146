"""Where linking, similarity and arithmetic meet: from a crowd of cases to collectives."""
