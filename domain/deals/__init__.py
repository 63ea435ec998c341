"""The rules of sponsorship deals, and the reading of messages. Start at `deal.py` and `moves.py`."""
