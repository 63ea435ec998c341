"""For whoever runs the bot: accounts, backups, health and metrics. Start at `maintenance`."""
