"""Whose the reminders' table is."""

from storage.roles import Role

PERSONAL = {"reminders": Role.EXPORTED}
