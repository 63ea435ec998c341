"""Sponsorship deals, which the bot negotiates with creators. Start at `negotiation.py`."""
