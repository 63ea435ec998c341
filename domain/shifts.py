"""How working hours, sleep and the start of the day fit together."""

from domain.members import ALWAYS, Hours, Member

_DAY = 24 * 60


def day_start_for(sleep: Hours) -> int:
    """Midnight where they sleep through it, or else the middle of their sleep, so that no shift is cut."""
    asleep = _minutes(sleep)
    return 0 if not asleep or 0 in asleep else asleep[len(asleep) // 2] // 60


def is_cut_by_day_start(member: Member) -> bool:
    return member.working_hours != ALWAYS and member.day_start * 60 in _minutes(member.working_hours)[1:]


def sleeps_at_day_start(member: Member) -> bool:
    return member.day_start * 60 in _minutes(member.quiet_hours)


def works_in_quiet_hours(member: Member) -> bool:
    """For most of the time. Whoever is always quiet means it."""
    working, quiet = _minutes(member.working_hours), set(_minutes(member.quiet_hours))
    return len(quiet) < _DAY and 2 * len(quiet.intersection(working)) > len(working)


def _minutes(hours: Hours) -> list[int]:
    if hours.start <= hours.end:
        return list(range(hours.start, hours.end))
    return [*range(hours.start, _DAY), *range(hours.end)]
