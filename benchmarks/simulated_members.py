"""Simulated members, for the benchmark of nudges. They know nothing of how the bot learns.

Each quarter hour a member is focused or drifting. A nudge changes the odds of the next quarter hour, by
its kind, the day and the hour. It is helpful where it makes them better.
"""

from collections.abc import Callable
from dataclasses import dataclass

DAYS = 60
STAYS_FOCUSED, COMES_BACK = 0.78, 0.25

# What each kind of nudge adds to the chance that the next quarter hour is focused, or that a break is taken.
Effects = dict[str, float]

RECEPTIVE: Effects = {"drift": 0.5, "praise": 0.15, "slump": 0.15, "check_in": 0.3, "break": 0.7}
DEAF: Effects = {}
IRRITATED: Effects = {"drift": -0.1, "praise": -0.15, "slump": -0.1, "check_in": -0.1}


@dataclass(frozen=True)
class SimulatedMember:
    name: str
    effects: Callable[[int, int], Effects]  # by day and hour
    starts: int = 9
    hours: int = 8
    quiet_hours: tuple[int, int] = (22, 8)
    # After a nudge that did harm.
    presses_not_now: float = 0.1
    presses_fewer: float = 0.02
    speaks_daily: float = 0.7  # the chance of a command or a message, at the start of a day


MEMBERS = (
    SimulatedMember("helped", lambda day, hour: RECEPTIVE),
    SimulatedMember("annoyed", lambda day, hour: IRRITATED),
    SimulatedMember("unmoved", lambda day, hour: DEAF),
    SimulatedMember("wants only a word when drifting", lambda day, hour: IRRITATED | {"drift": 0.5}),
    SimulatedMember(
        "night owl",
        lambda day, hour: IRRITATED if 6 <= hour < 19 else RECEPTIVE,
        starts=15,
        hours=10,
        quiet_hours=(3, 12),
    ),
    SimulatedMember("tires of them midway", lambda day, hour: RECEPTIVE if day < DAYS // 2 else IRRITATED),
    SimulatedMember("warms to them midway", lambda day, hour: DEAF if day < DAYS // 2 else RECEPTIVE),
)
