"""What helps the model: folds, metrics, the screen, cross-validation and selection."""
