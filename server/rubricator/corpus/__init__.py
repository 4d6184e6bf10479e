"""Reading corpora, and their labels and splits."""
