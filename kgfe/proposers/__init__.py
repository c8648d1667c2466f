"""Where candidates come from. Each module that a line-up may name has a `build`."""
