"""The link that adds the bot to a server."""

import base64
from urllib.parse import urlencode

# All that the bot needs, by Discord's names and bits. The link asks for these and the doctor checks them.
NEEDED_PERMISSIONS = {
    "View Channels": 1 << 10,
    "Send Messages": 1 << 11,
    "Send Messages in Threads": 1 << 38,
    "Create Private Threads": 1 << 36,
    "Embed Links": 1 << 14,
    "Attach Files": 1 << 15,
    "Read Message History": 1 << 16,
}
_ADMINISTRATOR = 1 << 3


def invite_link(application_id: int, server_id: int | None = None) -> str:
    query = {
        "client_id": application_id,
        "scope": "bot applications.commands",
        "permissions": sum(NEEDED_PERMISSIONS.values()),
        **({"guild_id": server_id} if server_id else {}),
    }
    return f"https://discord.com/oauth2/authorize?{urlencode(query)}"


def missing_permissions(granted: int) -> list[str]:
    return [name for name, bit in NEEDED_PERMISSIONS.items() if not granted & (bit | _ADMINISTRATOR)]


def id_in_token(token: str) -> int | None:
    """A token begins with the bot's id, which is the application's too in all but the oldest."""
    try:
        digits = base64.urlsafe_b64decode(token.partition(".")[0] + "==")
    except ValueError:
        return None
    return int(digits) if digits.isdigit() and 17 <= len(digits) <= 20 else None
