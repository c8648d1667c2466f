"""Infer units, describe formulas in OWL, run HermiT, give verdicts."""
