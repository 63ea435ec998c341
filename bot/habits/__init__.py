"""What is learned about a member: their hours, preferences and batteries. Start with points.py."""
