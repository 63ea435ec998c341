"""Sprints: timed stretches of work, each with a break. Start with sprints.py."""
