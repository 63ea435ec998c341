"""The programs that report a member's activity. `sources` manages them; other modules read their data."""
