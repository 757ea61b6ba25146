"""Every analysis of the HACID report D4.1 on a user's own crowd, as one report."""
