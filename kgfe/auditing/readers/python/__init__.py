"""Scripts and notebooks that use pandas, NumPy or Polars."""
