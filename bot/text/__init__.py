"""Reads times and time zones from text, and runs the embedding model. Start at `times`."""
