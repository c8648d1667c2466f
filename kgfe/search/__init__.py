"""The one loop, its line-ups, and the record of every candidate."""
