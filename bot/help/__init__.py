"""`/help`, which leads a newcomer to a first score and lists the commands. All of it is in `guide`."""
