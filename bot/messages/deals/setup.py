"""Setting deals up in a server, and its token."""

from collections.abc import Sequence

from bot.messages.model import GREEN, SECRET, YELLOW, Field, Message
from domain.deals.campaign import KEPT_AFTER_REMOVAL, Setup
from domain.time import DAY

NO_CONTENT = (
    "Message Content Intent is off, so creators must mention me or use the buttons. The "
    "operator can switch it on "
    "in Discord's developer portal, and restart me."
)
REVOKED = Message("The server's token no longer works.")


def lacking(channel_id: int, permissions: Sequence[str]) -> str:
    return f"In <#{channel_id}> I lack: {', '.join(permissions)}."


def open_to_all(channel_id: int) -> str:
    return f"Creators can read <#{channel_id}>, and so each other's asks and prices. Keep it to the managers."


def saved(setup: Setup, warnings: Sequence[str]) -> Message:
    readers = (
        f"Besides the creator and managers who join it: the server's owner, administrators, and anyone with "
        f"Manage Threads in <#{setup.channel_id}>. The operator of this bot can read what I save."
    )
    return Message(
        title="Deals are on",
        body=(
            f"Each deal gets a private thread under <#{setup.channel_id}>, which creators "
            "must be able to see. "
            f"Escalations and receipts go to <#{setup.escalations_id}>. Managers are "
            f"<@&{setup.managers_id}> and "
            "anyone with Manage Server.\nNext: `/campaign create`."
        ),
        fields=(
            Field("Who can read a private thread", readers),
            *([Field("Needs mending", "\n".join(warnings))] if warnings else []),
        ),
        footer=(
            "If you remove me, campaigns and deals are frozen, and erased after "
            f"{KEPT_AFTER_REMOVAL // DAY} days."
        ),
        colour=YELLOW if warnings else GREEN,
    )


def token(url: str, *, replaces: bool) -> Message:
    return Message(
        title="This server's token for deals",
        body=f"```sh\ncurl {url}/v1/deals -H 'Authorization: Bearer {SECRET}'\n```"
        f"Your token is `{SECRET}`\n**It is shown only this once.** Anyone who has it can "
        "create campaigns and "
        f"read every deal.{' The earlier token no longer works.' * replaces}",
        colour=GREEN,
        without_secret=Message(
            "The token is saved, but I restarted before I could show it, and I keep no copy. "
            "Run `/server token` again."
        ),
    )
