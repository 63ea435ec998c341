"""The SQL of sponsorship deals. Start at `deals.py`."""
