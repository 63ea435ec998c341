"""Dates on a chart."""

from datetime import date

# Spelled out because strftime and the calendar module follow the locale.
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def day_and_month(when: date) -> str:
    return f"{when.day} {MONTHS[when.month - 1]}"
