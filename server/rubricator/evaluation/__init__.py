"""How good a model is on a corpus: the figures, and the report."""
