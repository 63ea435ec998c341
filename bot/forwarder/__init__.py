"""Sends a member's ActivityWatch data from their own computer to the bot. Start at `rounds.py`."""
