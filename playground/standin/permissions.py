"""The permission bits that the stand-in knows, under discord.py's names."""

from enum import IntFlag


class Permission(IntFlag):
    administrator = 1 << 3
    manage_channels = 1 << 4
    manage_guild = 1 << 5
    add_reactions = 1 << 6
    view_channel = 1 << 10
    send_messages = 1 << 11
    manage_messages = 1 << 13
    embed_links = 1 << 14
    attach_files = 1 << 15
    read_message_history = 1 << 16
    mention_everyone = 1 << 17
    connect = 1 << 20
    speak = 1 << 21
    manage_webhooks = 1 << 29
    use_application_commands = 1 << 31
    manage_threads = 1 << 34
    create_public_threads = 1 << 35
    create_private_threads = 1 << 36
    send_messages_in_threads = 1 << 38


def permissions_named(*names: str) -> Permission:
    return Permission(sum({Permission[name] for name in names}))


NO_PERMISSIONS = Permission(0)
ALL_PERMISSIONS = permissions_named(*Permission.__members__)
DM_PERMISSIONS = permissions_named(
    "view_channel", "send_messages", "embed_links", "attach_files", "read_message_history"
)
EVERYONE_PERMISSIONS = DM_PERMISSIONS | permissions_named(
    "add_reactions",
    "connect",
    "speak",
    "use_application_commands",
    "create_public_threads",
    "create_private_threads",
    "send_messages_in_threads",
)
