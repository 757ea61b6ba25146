"""Checking graphs and runs against the shapes in ontology/."""
