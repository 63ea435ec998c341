"""Members: saving their settings, and sending them unprompted messages. Start at `membership`."""
