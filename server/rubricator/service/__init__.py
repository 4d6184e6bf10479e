"""Keeping a model current and answering from it. Nothing here knows of HTTP."""
