"""What columns mean: ontologies, units, grounding and retrieval."""
