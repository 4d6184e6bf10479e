"""Training, calibrating, saving and asking a model."""
