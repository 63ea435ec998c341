"""Study rooms, whose time counts as focus, and leaderboards. Start with studying.py."""
