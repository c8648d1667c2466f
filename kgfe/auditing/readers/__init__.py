"""Readers that turn SQL, dbt, Python and Excel into formulas, by parsing and never by running."""
