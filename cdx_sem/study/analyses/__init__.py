"""The analyses. Each takes the study's `Setting` and gives a `Finding`."""
