"""Results out: tables, and runs as RDF."""
