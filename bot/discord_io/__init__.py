"""Talking to Discord: the client, replies, buttons and the outbox's delivery. Start at `answering`."""
