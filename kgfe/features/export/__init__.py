"""A fitted set as code that runs without kgfe."""
