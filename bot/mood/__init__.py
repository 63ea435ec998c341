"""The bot's mood towards each member, which colours its wording. Start with `feelings`."""
