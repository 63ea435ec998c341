"""Opting in, and a member's settings, by command or in chat. Start with `settings`."""
