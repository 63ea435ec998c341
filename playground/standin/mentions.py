"""Whom a message pings, and whom that brings into a thread."""

import re

from playground.standin.errors import Json
from playground.standin.model import Message
from playground.standin.permissions import Permission


def resolve(message: Message, allowed: Json | None = None) -> None:
    """`allowed` is the request's `allowed_mentions`. Without it, every mention pings."""
    channel = message.channel
    users = map(channel.world.user, _named(r"<@!?(\d{1,20})>", message.content, allowed, "users"))
    message.pinged = [user for user in users if user]
    role_ids = _named(r"<@&(\d{1,20})>", message.content, allowed, "roles")
    pings_any = Permission.mention_everyone in channel.permissions_of(message.author)
    message.pinged_roles = [
        role
        for role in (channel.server.roles if channel.server else [])
        if role.id in role_ids and (role.mentionable or pings_any)
    ]


def _named(pattern: str, text: str, allowed: Json | None, kind: str) -> list[int]:
    ids = list(dict.fromkeys(map(int, re.findall(pattern, text))))
    if allowed is None or kind in (allowed.get("parse") or []):
        return ids
    return [each for each in ids if str(each) in map(str, allowed.get(kind) or [])]
