"""Predictions on held-out days, claims on noise, and time left, for simulated members and batteries."""

from math import sqrt
from statistics import fmean, median

from benchmarks.habit_members import FIRST_DAY, GAUGES, KINDS, NOISE, Gauge, Kind, discharge, points_of
from benchmarks.harness import verdict
from domain.habits.battery import estimate
from domain.habits.outlook import FIT_POINTS, Outlook, profile_of
from domain.time import DAY

MEMBERS, NOISY_MEMBERS, DISCHARGES = 50, 250, 1_000
LEARNED_FROM, HELD_OUT = 56, 14  # days
FIRST_SEED = 10_000  # the tests use the low ones


def held_out(kind: Kind, seed: int) -> tuple[float, list[tuple[float, bool]]]:
    """The error beside that of the member's plain average, and each claim's confidence and outcome."""
    points, split = points_of(kind, LEARNED_FROM + HELD_OUT, seed), FIRST_DAY + LEARNED_FROM * DAY
    past = [point for point in points if point.start < split]
    outlook, average = (
        Outlook(profile_of(past[-FIT_POINTS:]), "UTC"),
        fmean(point.score or 0 for point in past),
    )
    standings = {(slot.weekday, slot.hour): slot.standing for slot in outlook.profile.rhythm.slots}
    ours, plain, claims = 0.0, 0.0, []
    for point in points[len(past) :]:
        prediction, score = outlook.score_at(point.start), point.score or 0
        ours += (score - (prediction.score if prediction else average)) ** 2
        plain += (score - average) ** 2
        if prediction and (standing := standings[point.weekday, point.hour]):
            claims.append((prediction.confidence, (score - prediction.average) * standing > 0))
    return sqrt(ours / plain), claims


def claims_anything(days: int, seed: int) -> bool:
    outlook = Outlook(profile_of(points_of(NOISE, days, seed)[-FIT_POINTS:]), "UTC")
    return bool(outlook.best_hours or outlook.slumps or outlook.profile.workloads or outlook.profile.unplugs)


def error_of_time_left(gauge: Gauge, seed: int) -> float:
    """No estimate counts as wholly wrong."""
    reports, truly_left = discharge(gauge, seed)
    known = estimate(reports)
    return abs(known.minutes_left / truly_left - 1) if known else 1


def main() -> None:
    for name, kind in (*KINDS.items(), ("noise", NOISE)):
        results = [held_out(kind, FIRST_SEED + seed) for seed in range(MEMBERS)]
        ratios, claims = [ratio for ratio, _ in results], [claim for _, own in results for claim in own]
        goal = 1.01 if kind is NOISE else 1
        verdict(f"{name}: error beside the plain average's", fmean(ratios), goal)
        print(f"  smaller for {sum(ratio < 1 for ratio in ratios)} of {MEMBERS} members", end="")
        stated, true = map(fmean, zip(*claims, strict=True)) if claims else (0, 0)
        print(f"; claims were {stated:.0%} confident and {true:.0%} right" if claims else "; no claims")
    for days in (4, 7, 28, 84):
        fooled = fmean(claims_anything(days, FIRST_SEED + seed) for seed in range(NOISY_MEMBERS))
        verdict(f"Percent of members with any claim from {days} days of noise", 100 * fooled, 1)
    for name, gauge in GAUGES.items():
        errors = [error_of_time_left(gauge, FIRST_SEED + seed) for seed in range(DISCHARGES)]
        within = 100 * fmean(error <= 0.15 for error in errors)
        verdict(
            f"{name}: percent of times left within 15% (median error {median(errors):.1%})",
            within,
            90,
            at_most=False,
        )
