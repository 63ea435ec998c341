"""What is said of deals where data is shown, erased or imported."""

from dataclasses import replace

from bot.messages.data import BACKUPS_HOLD_IT
from bot.messages.model import Field, Message

STORED = Field(
    "Sponsorship deals",
    "Your id and name, what you wrote in deal threads, and the offers. That server's managers can read it.",
)
ONLY_DEALS = Message(
    title="What I store about you",
    body="The operator can read all of it. `/data export` gives you a copy; `/data erase` ends it.",
    fields=(STORED,),
)
_ERASING = (
    "In sponsorship deals it removes your name and words, and ends any that is still being negotiated. "
    "The server keeps the amounts."
)


def with_deals(question: Message, *, is_member: bool) -> Message:
    if is_member:
        return replace(question, body=f"{question.body}\n\n{_ERASING}")
    return replace(
        question,
        body=f"{_ERASING} This cannot be undone; `/data export` gives you a copy first.\n\n"
        f"{BACKUPS_HOLD_IT} Threads stay in Discord.",
    )


def with_deals_erased(erased: Message) -> Message:
    return replace(erased, text=f"{erased.text} Of deals, only the amounts stay, with no name or words.")
