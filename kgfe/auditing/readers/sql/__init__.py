"""SQL and dbt."""
