"""What members ask the bot to remember. Start with `notes`, which changes memories, and `search`."""
