"""The tables of what is learned about a member."""

from storage.roles import Role

PERSONAL: dict[str, Role] = {
    "behaviour_points": Role.EXPORTED,
    "habit_profiles": Role.DERIVED,
    "habit_resets": Role.OPERATIONAL,
    "overrides": Role.EXPORTED,
    "preferences": Role.EXPORTED,
    "devices": Role.DERIVED,
    "device_reports": Role.EXPORTED,
    "lifetime_totals": Role.EXPORTED,
}
