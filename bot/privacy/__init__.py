"""Showing, limiting and erasing what is stored about a member. It is all in `privacy.py`."""
