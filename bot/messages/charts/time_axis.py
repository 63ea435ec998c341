"""The stretch of a day that a chart shows, and where its hours fall."""

from dataclasses import dataclass

from bot.messages.words import clock_time
from domain.time import HOUR, QUARTER, local, quarter_of

_SHORTEST = 3 * HOUR  # so that a lone quarter hour is a bar and not a wall
_LABEL_ROOM = 50


@dataclass(frozen=True)
class TimeAxis:
    """Runs in elapsed time, so a change of the clocks neither overlaps bars nor leaves a hole."""

    start: int
    end: int
    zone: str
    left: float
    right: float

    def x(self, at: int) -> float:
        return self.left + (self.right - self.left) * (at - self.start) / (self.end - self.start)

    def ticks(self) -> list[tuple[int, str]]:
        """Round local hours, as many as can be labelled without crowding."""
        hour_width = self.x(self.start + HOUR) - self.left
        step = next((hours for hours in (1, 2, 3, 4, 6, 12) if hours * hour_width >= _LABEL_ROOM), 24)
        ticks: list[tuple[int, str]] = []
        for at in range(quarter_of(self.start + QUARTER - 1), self.end + 1, QUARTER):
            moment = local(at, self.zone)
            crowded = ticks and self.x(at) - self.x(ticks[-1][0]) < 0.85 * _LABEL_ROOM
            repeated = moment.fold and step > 1  # the hour that comes again when the clocks go back
            if moment.minute == 0 and moment.hour % step == 0 and not crowded and not repeated:
                ticks.append((at, clock_time(at, self.zone)))
        return ticks


def hours_around(first: int, last: int, day_start: int, day_end: int, zone: str) -> tuple[int, int]:
    """Widens a stretch to whole local hours, and to a few of them, without leaving the day."""
    start = _hour_of(first, zone)
    end = min(day_end, max(_hour_of(last - 1, zone) + HOUR, start + _SHORTEST))
    return max(day_start, min(start, end - _SHORTEST)), end


def _hour_of(at: int, zone: str) -> int:
    return quarter_of(at) - local(at, zone).minute // 15 * QUARTER
