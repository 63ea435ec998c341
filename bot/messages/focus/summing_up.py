"""The figures of a day that is over."""

from bot.messages import words
from domain.focus.report import Report
from domain.time import QUARTER

_WORTH_NAMING = 4 * QUARTER


def figures(report: Report) -> str:
    """An evening's game moves no meter, so it spoils no average either."""
    scores = [step.interval.score or 0 for step in report.scored if step.counted]
    lines = []
    if scores:
        passed_over = len(report.scored) - len(scores)
        lines.append(
            f"{words.counted(len(scores), 'quarter hour')} scored, {sum(scores) / len(scores):.1f} on average"
            + (f"; {passed_over} more were off duty." if passed_over > 1 else ".")
        )
    start, end = _longest_focus(report)
    if end - start >= _WORTH_NAMING:
        began = words.clock_time(start, report.day.zone)
        lines.append(f"Longest stretch of focus: {words.duration(end - start)}, from {began}.")
    return "\n".join(lines)


def _longest_focus(report: Report) -> tuple[int, int]:
    stretches = [(0, 0)]
    for interval in (step.interval for step in report.scored if (step.interval.score or 0) > 5):
        start = stretches.pop()[0] if stretches[-1][1] == interval.start else interval.start
        stretches.append((start, interval.end))
    return max(stretches, key=lambda stretch: stretch[1] - stretch[0])
