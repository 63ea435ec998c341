"""Reminders, timers and alarms. Start with `scheduling`; `domain.when` reads their times."""
