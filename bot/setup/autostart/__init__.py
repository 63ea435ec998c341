"""Starting the bot or the forwarder at login. Start at `managers.py`."""
