"""The rules for reading, scoring and ranking memories. Start with `notes`, which defines one."""
