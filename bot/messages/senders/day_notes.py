"""GitHub and notes, as fields of a message about a day."""

from collections.abc import Mapping, Sequence

from bot.messages import words
from bot.messages.model import Field
from domain.focus.spans import Kind
from domain.senders.notes import Note
from domain.text import shortened

REPOSITORIES_SHOWN, NOTES_SHOWN = 3, 5
_FIELD_ROOM = 900
_WORK = {
    Kind.PUSH: ("push", "pushes"),
    Kind.PULL_OPENED: ("pull request opened", "pull requests opened"),
    Kind.PULL_MERGED: ("pull request merged", "pull requests merged"),
}


def github(counts: Mapping[Kind, int], repositories: Sequence[str]) -> Field:
    done = [f"{counts[kind]:,} {names[counts[kind] > 1]}" for kind, names in _WORK.items() if kind in counts]
    passed, failed = counts.get(Kind.CHECKS_PASSED, 0), counts.get(Kind.CHECKS_FAILED, 0)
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
