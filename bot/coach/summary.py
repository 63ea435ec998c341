"""A day's summary, with what tasks, sprints and GitHub add to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from bot.core import hooks, words
from bot.core.context import Context
from bot.core.messages import Field, Message
from bot.focus import archive, days
from bot.focus import views as focus_views
from bot.mood.feelings import Feelings
from bot.sprints import results
from domain.focus.days import Day
from domain.focus.spans import SpanKind
from domain.sources import Note
from domain.text import shortened
from storage import sources
from storage.jobs import Job

REPOSITORIES_SHOWN, NOTES_SHOWN = 3, 5
_FIELD_ROOM = 900


# -- A day's summary also holds what other features know of that day.


@hooks.job(archive.SEND_SUMMARY)
def send_summary(ctx: Context, job: Job) -> None:
    day = days.day_on(ctx, date.fromisoformat(job.subject))
    archive.send_summary(ctx, job, Feelings(ctx).speaker(job.subject), _more(ctx, day, asked=False))


def show_day(ctx: Context, typed_day: str | None) -> Message:
    overview = focus_views.show_day(ctx, typed_day)
    if ctx.member.just_talk:
        return overview
    return replace(
        overview, fields=overview.fields + _more(ctx, focus_views.day_typed(ctx, typed_day), asked=True)
    )


def _more(ctx: Context, day: Day, *, asked: bool) -> tuple[Field, ...]:
    return results.fields_for(ctx, day, asked=asked) + fields_for(ctx, day, asked=asked)


# -- What a day's summary says of GitHub and of notes.


def fields_for(ctx: Context, day: Day, *, asked: bool = False) -> tuple[Field, ...]:
    """Unasked, a member whose messages go to a shared channel gets the counts alone."""
    bounds = (ctx.db, ctx.user_id, day.start, day.end)
    with_text = asked or ctx.member.channel_id is None
    counts, fields = sources.note_counts(*bounds), []
    if counts.keys() - {SpanKind.NOTE}:
        named = sources.busiest_repositories(*bounds, REPOSITORIES_SHOWN) if with_text else []
        fields.append(github(counts, named))
    if SpanKind.NOTE in counts:
        shown = sources.newest_notes(*bounds, NOTES_SHOWN) if with_text else []
        fields.append(notes(counts[SpanKind.NOTE], shown, day.zone))
    return tuple(fields)


# -- GitHub and notes, as fields of a message about a day.


_WORK = {
    SpanKind.PUSH: ("push", "pushes"),
    SpanKind.PULL_OPENED: ("pull request opened", "pull requests opened"),
    SpanKind.PULL_MERGED: ("pull request merged", "pull requests merged"),
}


def github(counts: Mapping[SpanKind, int], repositories: Sequence[str]) -> Field:
    done = [f"{counts[kind]:,} {names[counts[kind] > 1]}" for kind, names in _WORK.items() if kind in counts]
    passed, failed = counts.get(SpanKind.CHECKS_PASSED, 0), counts.get(SpanKind.CHECKS_FAILED, 0)
    runs = words.counted(passed + failed, "workflow run")
    if passed and failed:
        done.append(f"{failed:,} of {runs} failed")
    elif passed or failed:
        done.append(f"{runs} {'passed' if passed else 'failed'}")
    named = ", ".join(shortened(words.plain(name), 150) for name in repositories)
    return Field("GitHub", " · ".join(done) + (f"\nIn {named}" if named else ""))


def notes(count: int, shown: Sequence[Note], zone: str) -> Field:
    lines = [
        f"`{words.clock_time(at, zone)}` {shortened(words.plain(text), _FIELD_ROOM // len(shown))}"
        for at, text in shown
    ]
    if rest := count - len(shown):
        lines.append(f"and {rest:,} more" if shown else f"{words.counted(rest, 'note')}, not shown")
    return Field("Notes", "\n".join(lines))
