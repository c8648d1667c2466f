"""From ontology files to plain data: concepts, units, rules and axioms."""
