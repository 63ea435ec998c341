"""Nudges, summaries, and all else that follows a score. Start with quarter_hour.py."""
