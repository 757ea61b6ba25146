"""Collective diagnoses from ranked lists, with a medical knowledge graph."""
