"""Exports and imports. Start at `export.py` for the format, and at `staging.py` for how an import runs."""
