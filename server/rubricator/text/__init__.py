"""Strings to symbols, features and passages."""
