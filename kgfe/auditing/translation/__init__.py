"""What the readers share: values with their lineage, and the builder that makes them."""
