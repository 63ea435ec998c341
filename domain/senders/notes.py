"""What happened in a day without taking any of its time: work on GitHub, and notes."""

from typing import NamedTuple

from domain.focus.spans import Content, Kind
from domain.mood.model import Event
from domain.text import shortened

LONGEST_NOTE = 500

# Every kind of work on GitHub that is kept, with what it does to the mood.
ON_GITHUB = {
    Kind.PUSH: Event.CODE_UPDATE,
    Kind.PULL_OPENED: Event.CODE_UPDATE,
    Kind.PULL_MERGED: Event.CODE_UPDATE,
    Kind.CHECKS_PASSED: None,
    Kind.CHECKS_FAILED: Event.ERROR_OCCURRED,
}


class Note(NamedTuple):
    at: int
    text: str


def note(source_name: str, text: str) -> Content:
    return Content(Kind.NOTE, source_name, "Note", shortened(" ".join(text.split()), LONGEST_NOTE))


def work_on_github(kind: Kind, repository: str) -> Content:
    """With its address, so that a private rule can name an owner or one repository."""
    return Content(kind, app="GitHub", title=repository, url=f"https://github.com/{repository}")
