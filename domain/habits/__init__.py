"""The statistics behind habits. Start with points.py, then outlook.py."""
