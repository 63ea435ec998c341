"""The `daykeeper` command line. Start at `commands.py`, which declares every command."""
