"""SNOMED CT in Release Format 2."""
