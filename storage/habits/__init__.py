"""Behaviour points, preferences and device reports."""
