"""The build of the bundled graph; run it with `python -m kg.build`."""
