"""Ways to rank accepted formulas, each from the rows of one exploration."""
