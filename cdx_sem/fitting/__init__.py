"""Learning from cases with gold how to rank a case's candidates, and how sure to be."""
